"""The review statuses that a name in a gazetteer can have."""

UNREVIEWED, ACCEPTED, REJECTED, DISPUTED = "not reviewed", "accepted", "rejected", "disputed"
MISPLACED = "right name, wrong area"
APPROVED = (ACCEPTED, MISPLACED)
