"""A value's cue may be far from it: a heading, a key above, a name beside, a flag."""
# ruff: noqa: E501 - a case reads best on one line

import json

import pytest

from coatcheck.masking.structure.labels import Label, label_of
from tests.masking.marks import BALANCED, default_detector, remarked, unmarked

TABLES = [
    "surname,team,dob,passport\n«Rivers»,Sales,«1988-03-14»,«K4820917»\n«Oakes»,Legal,«1991-11-02»,«K5531806»",
    "team;Nachname;Bruttogehalt\r\nSales;«Rivers»;«3.412,77»\r\nLegal;«Oak»",
    "| Surname | Date of birth | Staff ID |\n|---|---|---|\n| «Rivers» | «14/03/1988» | «448120» |",
    " surname | ssn       | salary\n---------+-----------+-------\n «Rivers»  | «536904417» |  «84500»\n(1 row)",
    "┌────────┬──────┐\n│ surname │ plan │\n├────────┼──────┤\n│ «Rivers» │ gold │\n└────────┴──────┘",
    "patient\tmrn\tphone\n«sunny rivers»\t«4481209»\t«55501427»",
    "SURNAME   TEAM    SALARY\n«Rivers»    Sales   «84500»",
    "姓名,部门,工资\n«欧阳明»,销售,«18500»",
    "<table><tr><th>Surname</th><th>DOB</th></tr><tr><td><b>«Rivers»</b></td><td>«1988-03-14»",
    "Name Salary Team\n«Asha Rao» «95,000.00» sales\n«Ravi Kumar» «142000» support",
    '{"columns":["surname","dob","salary"],"rows":[["«Rivers»","«1988-03-14»",«84500»],["«Oakes»"',
    "INSERT INTO staff (surname, made, password) VALUES ('«O''Day»', NOW(), '«a b, c»'), ('«Oak»', NULL, '«x1»');",
    "| Field | Value |\n| Surname | «Rivers» |\n| Salary | «84500» |",
    "| Employee | Level | Base |\n|---|---|--:|\n| «Hope Castle» | L5 | «148,000» |",
    "      borrower    loan_no grade\n0   «Ada Frost»  «LN0094417»    B2",
    "a\tb\n«Kevin Lowe»\t1\n«Priya Nair»\t2\n«sunny day»\t3",
]
SECRETS = [
    "- name: DB_PASSWORD\n  value: «Kx7mango42»\n- name: DB_PORT\n  value: 5432",
    '{"value": "«Kx7mango42»", "name": "DB_PASSWORD"}',
    '<add key="DbPassword" value="«Kx7mango42»"/>',
    'os.getenv("DB_PASSWORD", "«Kx7mango42»")',
    'process.env.DB_PASSWORD || "«Kx7mango42»"',
    'variable "db_password" {\n  type    = string\n  default = "«Kx7mango42»"\n}',
    "--set secrets.db=«Kx7mango42»",
    "--set env[0].name=DB_PASSWORD --set env[0].value=«Kx7mango42»",
    "--set db.pass=«Kx7mango42»,db.user=app",
    "user: app\npass: «Kx7mango42»",
    "redis-cli -h cache -a «Kx7mango42» ping",
    'requests.get(url, auth=("app", "«Kx7mango42»"))',
    "$ cat ~/.pgpass\ndb:5432:shop:app:«Kx7mango42»",
    "password: |\n  «Kx7mango42»\nreplicas: 3",
    "passwords:\n- «Kx7mango42»",
    "password:\n  value: «Kx7mango42»",
    "secrets:\n  db: «Kx7mango42»\n  file: ./db1.txt",
    "[secrets]\ndb = «Kx7mango42»\n[cache]\ndb = sessions2",
    "kind: Secret\nmetadata:\n  name: db1\nstringData:\n  db: «tulip»",
    '{"auths":{"registry.example":{"auth":"«YXBwOkt4N21hbmdvNDI=»"}}}',
    "postgres://app:«Kx7'mango42»@db:5432/shop",
    "password: ${DB_PASSWORD:-«Kx7mango42»}",
    "DB_PASSWORD=«correct horse battery staple»",
    "POSTGRES_PASSWORD=«test»\nRun the test suite in test_api.py.",
    "POSTGRES_PASSWORD: «postgres»\nimage: postgres:16",
]
IN_PROSE = [
    "login_failed user=«dmitri.volkonsky» reason=bad_password attempt=5",
    r"/home/«oyelaran.adebisi»/.ssh/config, C:\Users\«t.lindqvist»\AppData and /home/ubuntu/app",
    "revoked by «s.okafor» and «rbanerjee»",
    "Pay «ES71 2085 4410 3703 3019 5521», or ring «089 / 4471 2093»",
    "send it to «9 Rowan Brae, Stirling FK8 2HT».",
    '"Reach us on\\n«415-555-0142»" "ok\\n«123-45-6789»"',
    "call«415-555-0142»now",
    "请把钱转给«张伟»，电话«13812345678»，谢谢",
    "His employee no. «204417» and Personalnummer «778104»",
    "Present: «Sanjana», «Xiaoming», «Efua», «Bartek»\n- Kafka upgrade slipped\n- «Sanjana» to write the Terraform runbook",
    "spoke with «dawn fields» and «rob hill» about it",
    "I paid «4500» to my landlord and have «23000» left",
    "I earn «85,000» a year",
    "Your account was debited $«49.00» but Smart Sync still fails. Docs: https://docs.python.org/3/",
]
READABLE = [
    "max_amount: 5000\nfee_threshold: 250\npassword_min_length: 12\nmax_tokens: 4096",
    "name,version,city\nredis,7.2.4,York\nnginx,1.25.3,Austin",
    "secretKeyRef:\n  name: db-secret1\n  key: password",
    "name: payment-worker\nowner: platform\nuser: root",
    "Upgrade Oracle from 12.2.0.1 to 19.3.0.0",
    "Parkinson's disease, Conway's law and the Pearson correlation",
    "Newtonsoft.Json 13.0.0.0 fails to load",
    "error ref 5003, ORA-01017 on account 0x80070005",
    "we sent 4500 requests, and the payment API returned 503 on retry",
    "class Login:\n    password: str\n    token: str | None = None\n    amount: int = 0",
]


@pytest.mark.parametrize("example", [*TABLES, *SECRETS, *IN_PROSE, *READABLE])
def test_only_what_is_private_is_masked(example):
    assert remarked(example) == example


@pytest.mark.parametrize("example", [*TABLES[:-1], *SECRETS])
def test_a_structure_is_read_inside_prose_and_inside_a_string_of_json(example):
    in_prose = f"Why does this fail?\n\n{example}\n\nPlease be brief."
    assert remarked(in_prose) == in_prose
    in_a_log = f"12:00 WARN body={json.dumps(example, ensure_ascii=False)} took=3"
    assert remarked(in_a_log).count("«") >= example.count("«")


def test_a_column_has_one_kind():
    text = unmarked("first_name,dob,salary\nSunny,1988-03-14,84500\nWren,1991-11-02,61200")
    found = default_detector().detect(text, BALANCED)
    assert [each.kind for each in found] == ["person", "id", "amount"] * 2
    assert [each.money.value for each in found[2::3]] == [84500, 61200]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("PGPASSWORD", "password"),
        ("customerPhone", "phone"),
        ("Fecha de nacimiento", "id"),
        ("emp_id", "id"),
        ("手机号码", "phone"),
        ("token_count", "plain"),
        ("min_salary", "setting"),
    ],
)
def test_a_label_is_read_in_any_spelling(name, kind):
    assert label_of(name) == Label(kind)


@pytest.mark.parametrize(
    "piece", ["a:", '"a",', "[a,b],", "(a", "a,b\n", "<td>", " ", '\\"', "a:\n "]
)
def test_a_long_repetition_ends_within_the_time_limit(piece):
    assert default_detector().detect(piece * 30_000, BALANCED) == []
