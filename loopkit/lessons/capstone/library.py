"""The ten notes of a made-up bakery. The first line of each is its title."""

NOTES = {
    "note-001": "Flour supplier\nThe mill in Skien delivers on Tuesdays. Order by noon on the Friday before.",
    "note-002": "Pricing\nWe will hold a loaf at 48 kroner until June, and drop the student discount.",
    "note-003": "Oven repair\nThe deck oven lost its lower element in January, and it runs cold at the back. "
    "The visit is written up in note-006.",
    "note-004": "Opening hours\nWeekdays from 7 to 17, Saturdays from 8 to 14. Closed on Sundays.",
    "note-005": "Sourdough starter\nFeed it at 6 and at 18, with equal weights of rye and water.",
    "note-006": "Visit from the engineer\nShe fitted a new element and tested it for an hour. It took two "
    "trips, since the first part was the wrong size. For the paperwork, see note-009.",
    "note-007": "Allergens\nThe seed loaf holds sesame. Bake it last, and wash the trays afterwards.",
    "note-008": "Summer shifts\nInes opens in July, and Tomas in August. Nobody bakes alone.",
    "note-009": "Invoice 2231\nThe cost was 6,400 kroner, paid on 3 February. The warranty lasts two years.",
    "note-010": "Market stall\nWe have place 12 on the first Saturday of each month. Bring the card reader.",
}
