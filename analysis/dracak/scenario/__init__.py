"""What a designer writes: dice, combatants, the GM, policies, house rules and the file itself."""
