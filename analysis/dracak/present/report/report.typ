#let data = json("report.json")
#let accent = rgb("#0b4a78")
#let faint = luma(95)
#let sans(size, body, ..more) = text(font: "DejaVu Sans", size: size, ..more, body)
#let many = data.parts.len() > 1

#set document(title: data.title, date: none)
// Without ligatures or hyphens, every word can be searched for and copied as it was typed.
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 10.5pt, lang: data.lang, hyphenate: false, ligatures: false)
#set par(leading: 0.6em, spacing: 0.95em)
#set page(
  paper: "a4",
  margin: (x: 21mm, top: 20mm, bottom: 22mm),
  footer: context if counter(page).get().first() > 1 {
    sans(7.5pt, fill: faint)[#data.title #h(1fr) #counter(page).display("1 / 1", both: true)]
  },
)
#set heading(numbering: if many { "1.1" } else { "1" })
#show heading: it => block(above: 1.9em, below: 0.9em, sticky: true, sans(
  if many and it.level == 1 { 15pt } else { 12pt }, fill: accent, weight: "bold",
)[#if it.numbering != none [#counter(heading).display(it.numbering)#h(0.7em)]#it.body])
#show regex("[\\d.,]+–[\\d.,]+"): box
#show figure.caption: it => align(left, text(9pt, fill: faint, it))
#show figure: set block(above: 1.2em, below: 1.9em)

#let listing(it) = block(breakable: it.rows.len() > it.rows_kept_together, above: 1.7em, below: 1.5em, width: 100%, {
  block(sticky: true, below: 0.6em, text(9pt, fill: faint, it.caption))
  set text(9.3pt)
  table(
    columns: it.header.len(),
    align: (x, _) => (if x < it.text_columns { left } else { right }) + top,
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + accent } else { 0.3pt + luma(205) }),
    inset: (x: 6pt, y: 3.6pt),
    table.header(..it.header.map(strong)),
    ..it.rows.flatten(),
  )
})

#let card(it) = {
  let colour = if it.is_robust { accent } else { rgb("#a34700") }
  block(
    breakable: false, above: 1.15em, inset: (left: 9pt, y: 1.5pt), width: 100%,
    stroke: (left: (paint: colour, thickness: 2pt, dash: if it.is_robust { "solid" } else { "densely-dotted" })),
    {
      set text(10pt)
      set par(spacing: 0.62em, leading: 0.52em)
      par[#strong(it.claim) #it.evidence]
      if it.standing != "" { par(sans(7.3pt, fill: colour, it.standing)) }
      if it.advice != "" { par(text(9.3pt, it.advice)) }
      if it.arguments != "" { par(text(font: "DejaVu Sans Mono", size: 7pt, fill: faint, it.arguments)) }
    },
  )
}

#let show-block(it) = {
  if it.kind == "Chart" {
    figure(image(it.file, width: 100%), caption: it.caption, supplement: data.words.chart)
  } else if it.kind == "Listing" {
    listing(it)
  } else if it.kind == "Card" {
    card(it)
  } else if it.kind == "Points" {
    block(sticky: true, above: 1.3em, strong(it.heading))
    text(9.8pt, list(..it.items))
  } else if it.kind == "Heading" {
    heading(numbering: none, outlined: false, it.text)
  } else if it.kind == "Code" {
    block(fill: luma(244), inset: 7pt, width: 100%, text(font: "DejaVu Sans Mono", size: 8pt, it.text))
  } else {
    par(it.text)
  }
}

#v(if data.contents_apart { 4mm } else { 16mm })
#sans(23pt, fill: accent, weight: "bold", data.title)
#v(-3mm)
#text(14pt, fill: faint, data.subtitle)
#v(5mm)
#for it in data.preface { show-block(it) }
#if data.contents_apart { pagebreak() }
#outline(title: data.words.contents)

#for part in data.parts {
  if not data.contents_apart { pagebreak(weak: true) }
  if many { heading(level: 1, part.title) }
  for section in part.sections {
    // A question stays on one page with its answer and its first chart; a long table may run on.
    let first = section.blocks.first()
    let is-short = first.kind != "Listing" or first.rows.len() <= 16
    block(breakable: false, above: 2em, {
      heading(level: if many { 2 } else { 1 }, section.question)
      if section.scope != "" { block(above: 0pt, below: 0.8em, sans(8pt, fill: faint, section.scope)) }
      text(11.3pt, par(section.answer))
      if is-short { show-block(first) }
    })
    for it in section.blocks.slice(int(is-short)) { show-block(it) }
    if section.own_page { pagebreak(weak: true) }
  }
}
