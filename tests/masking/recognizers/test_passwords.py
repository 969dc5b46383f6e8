import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "postgres://app:«s3cr@t»@db.internal:5432/shop",
        "redis://:«hunter2»@cache",
        "Server=db;User Id=sa;Password=«Tr0ub4dor»;Encrypt=true",
        "DB_PASSWORD=«sunshine»\nDEBUG=true",
        'export STRIPE_KEY="«abc123def»"',
        '{"password": "«correct horse»", "n": 1}',
        '{\\"apiKey\\": \\"«k-12345»\\"}',
        "password: «sunshine»\nport: 5432",
        'password: str = "«opensesame»"',
        "<password>«hunter2»</password>",
        "login --password «sunshine» --verbose",
        "My password is «hunter2».",
        "the wifi password is «sunshine», come in",
        "The password for the staging box is «Blue!Fish»",
        "POSTGRES_PASSWORD=«mysecretpassword»",
        "[db]\npassword = «sunshine»",
        "PASSWORD=«xK(9d#q»",
        "password: «[7fQ;z»",
        "pwd «Xy12345»",
        'encryption_key = "«a8Xk2mmq9z»"',
        "license key: «7QX2-99KD-1Z»",
        "Authorization: Bearer «abc123def456»",
        "curl -u admin:«hunter2» localhost",
        "mysql -u root -p«hunter2» shop",
        "client_secret=«a1b2c3d4»&scope=read",
        "пароль: «qwerty12»",
        "password=«Password123»",
        "password: «p4ss(w0rd)»",
        "PASSWORD=«my.secret.pw1»",
        "password = «$ecret99»",
        "passcode is «4821»",
    ],
)
def test_a_password_is_masked_whole(example):
    assert remarked(example, "secret") == example


@pytest.mark.parametrize(
    "text",
    [
        "my password is wrong",
        "my password is not working",
        "I forgot my password and need help",
        "Password: must be long enough",
        "password = get_password()",
        "self.password = password",
        "    password = answer",
        "password = decode(raw)",
        "https://user:pass@host",
        "it is identified by an id",
        'password = os.environ["DB_PASSWORD"]',
        "def login(user: str, password: str):",
        "PASSWORD=${DB_PASSWORD}",
        '"api_key": "<your key>"',
        "max_tokens=100000, token = lexer.next",
        '"token": "word"',
        "postgres://app:${PW}@db/shop",
        "http://localhost:8080/@me",
        "a Basic understanding of Bearer tokens",
        "the secret is patience",
        "password: #secret_1",
        "password reset link",
        "if password == other_value:",
        "How do I reset my passcode?",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "secret") == text
