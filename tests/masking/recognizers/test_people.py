import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "«Ilse Varga» lent money",
        "«Oren Takeda» borrowed from «Ilse Varga»",
        "«Teo Marsh» billed us; refund «Teo Marsh»",
        "Pay «Nuala Fenn» tomorrow",
        "Signed by «Amos T. Whitlock Jr.»",
        "ask «J. R. Okafor» or «Priya K»",
        "«MK Rao» agreed",
        "please remind «sarah connor» about it",
        "lunch with «priya» today",
        "FORWARD TO «KAVYA RANGANATH» TODAY",
        "«Kevin»'s laptop",
        "«Siobhan O'Brien» and «Ian McAllister»",
        "«Ludwig van der Berg» called",
        "«Nguyen Van An» signed",
        "a message to «deepak» and «shweta»",
        "«अमित» से मिलना है",
        "меня зовут «Анна»",
        "Dear «Bee», we met «Jinx» there",
        "Ask «June». «April» said that «May Okafor» agreed with «June Park»",
        "«Anne-Marie Dubois»",
        "Mr. «Green» and Dr «Patel»",
        "my name is «Sunny»",
        '{"first_name": "«Hope»", "role": "admin"}',
        "Hi «Will», thanks",
        "«Mark» is away, so I told «Rose».",
        "we met «Oyelaran» there",
        "«José Álvarez» llegó ayer",
        "Позвони «Ивану Петрову» завтра",
        "«Γιώργος Παπαδόπουλος»",
        "«राहुल शर्मा» को भेजो",
        "أرسل إلى «محمد أحمد» اليوم",
        "«田中»さんに送って",
        "我叫«王伟»。",
        "email «김민준» today",
        "see «ilse_varga».pdf",
        "/home/«kevin»/notes",
        '{"note": "Hello,\\n«Kevin» here"}',
    ],
)
def test_a_name_is_masked_whole(example):
    assert remarked(example, "person", "term") == example


@pytest.mark.parametrize(
    "text",
    [
        "Mark the box and bill me in May.",
        "Will you be in London on Monday?",
        "Finish it by April, or by Sunday.",
        "We use Django with Celery, Redis and Jenkins.",
        "Is the Litestar framework faster than FastAPI?",
        "We live in Paris, not San Diego or Leeds.",
        "Hi Team, ask the Finance desk. Hello World!",
        "Rent for June is due. I paid May rent, and April paid for itself.",
        "Kubernetes restarts the pod.",
        "from collections import Counter\nclass OrderService(Base):\n    max_retries = 3",
        '{"name": "get_weather", "type": "function", "strict": true}',
        "## Getting Started\n\n- Install the package\n- Open Settings",
        "my name is misspelled on the card",
        "it took 20 ms longer; I miss work",
        "Dear Customer, your Axis Bank card is ready.",
        "the rose and the brown fox",
        "Die Rechnung für den Umzug ist noch nicht gekommen.",
        "la mesa es muy bonita pero el precio es alto",
        "i recieve teh wrong transation",
        "今天天气很好",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text) == text
