"""A few messages that many tests share, and the private values in them."""

QUESTION = "I paid some people, can you calculate total amount?"

PAYMENTS = [
    {
        "id": "dinner",
        "sender": "Google Pay",
        "received_at": "2025-11-15T20:56:06+05:30",
        "text": "Payment of Rs. 1,250.50 to Nuala Fennard for dinner was successful. "
        "Ref ID: 88392017.",
    },
    {
        "id": "taxi",
        "sender": "AX-HDFCBK",
        "received_at": "2025-11-16T09:10:00+05:30",
        "text": "Paid Rs. 500 to ORENZO TAKEDA from a/c XX4417. Ref 530177204412",
    },
]

# Ciphertext is searched for these too, and a megabyte of it spells any four letters now and then.
PRIVATE = [
    "1,250.50",
    "1250.5",
    "Nuala",
    "Fennard",
    "88392017",
    "ORENZO",
    "TAKEDA",
    "XX4417",
    "530177204412",
]


def leaked(text):
    return [value for value in PRIVATE if value.lower() in text.lower()]


# With a gap of 300, and two doubts of one wording.
UNTIDY = [
    {"id": str(day), "sender": sender, "received_at": f"2025-10-0{day}T10:00", "text": text}
    for day, (sender, text) in enumerate(
        [
            ("HDFCBK", "Paid Rs 500 to OAK CAFE from a/c XX4417. Avl bal Rs 10,000"),
            ("HDFCBK", "Paid Rs 500 to ELM TAXI from a/c XX4417. Avl bal Rs 9,500"),
            ("HDFCBK", "Paid Rs 500 to YEW DELI from a/c XX4417. Avl bal Rs 8,700"),
            ("KELMOB", "Zorbani Rs 10 FERN BOOKS"),
            ("KELMOB", "Zorbani Rs 20 ASH FUEL"),
        ],
        start=1,
    )
]
