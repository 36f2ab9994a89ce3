"""`check` on the files in which databases are exported."""

import base64
import csv
import io
import json
import re
from collections import Counter

from program import SOURCE, ProgramTest, program

SAMPLES = SOURCE / "tests/input/samples"
EXPORTS = SAMPLES / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text())
SOUND = "$2b$12$DekpEK.i3VXgWXgHZleTF.XGal/sEob0X8RPAsndvjEY7Qz4PW8Ne"
WEAK = "$1$saE5VjNp$VbxNrVkxu0Scs5UT8du99/"
HEX = "5f4dcc3b5aa765d61d8327deb882cf99"


def check(data, flags=""):
    return program(
        "check --json " + flags, stdin=data if isinstance(data, bytes) else data.encode()
    )


def by_scheme(result):
    *sets, totals = result.lines()
    counts = Counter({None: totals["locked"]})
    for one in sets:
        counts[one["scheme"]] += one["count"]
    return dict(+counts)


class Exports(ProgramTest):
    def has_counts(self, name, result):
        *sets, totals = result.lines()
        sets.append({"scheme": None, "params": {}, "count": totals["locked"]})
        for wanted in EXPECTED[name]:
            counts = [
                one["count"]
                for one in sets
                if one["scheme"] == wanted["scheme"]
                and wanted["params"].items() <= one["params"].items()
            ]
            self.assertEqual(sum(counts), wanted["count"], wanted)
        self.assertEqual(*(sum(one["count"] for one in each) for each in (sets, EXPECTED[name])))

    def test_every_sample_gives_its_counts_and_repeats_nothing(self):
        for name in EXPECTED:
            with self.subTest(name):
                data = (EXPORTS / name).read_bytes()
                self.has_counts(name, check(data))
                shown = program("check", stdin=data)
                self.assertNotIn("zq", shown.out + shown.err)

    def test_as_windows_saves_them(self):
        for name in EXPECTED.keys() - {"keepass.kdbx"}:
            text = (EXPORTS / name).read_text().replace("\n", "\r\n")
            for encoding in ("utf-8-sig", "utf-16"):
                with self.subTest(name, encoding=encoding):
                    self.has_counts(name, check(text.encode(encoding)))

    def test_a_table_as_spreadsheets_and_shells_give_it(self):
        rows = list(csv.reader((EXPORTS / "users.csv").read_text().splitlines(True)))

        def table(rows, **how):
            csv.writer(text := io.StringIO(), **how).writerows(rows)
            return text.getvalue()

        boxed = ["| " + " | ".join(cell.replace("\n", " ") for cell in row) + " |" for row in rows]
        for text in (
            table(rows, delimiter=";"),
            "sep=;\n" + table(rows, delimiter=";"),
            table(rows, delimiter="\t", quoting=csv.QUOTE_ALL),
            table([["User list, with passwords", "", ""], [], *rows, [""] * 7]),
            table([row[3:] + row[:3] for row in rows]),
            table([[*rows[0][:3], "h", *rows[0][4:]], *rows[1:]]),
            table(rows[1:]),
            "\n".join(["+--+", boxed[0], "+--+", *boxed[1:], "+--+", "7 rows in set (0.00 sec)"]),
        ):
            with self.subTest(text[:60]):
                self.has_counts("users.csv", check(text))

    def test_the_dialects_of_sql(self):
        blob = SOUND.encode().hex()
        for text in (
            f"INSERT INTO `u` (`a`,`pw`) VALUES ('it\\'s',_binary '{SOUND}'),"
            f"('\\\\',0x{blob}),(3,NULL);",
            f"PRAGMA x;\nCREATE TABLE `u` (a, pw);\nINSERT INTO u VALUES('c:\\','{SOUND}');\n"
            f"INSERT INTO u VALUES(replace('a\\nb','\\n',char(10)),X'{blob}'),(3,'');",
            "CREATE FUNCTION f() AS $x$ it's; $x$;\n"
            f'insert into "s"."u" ("a", "pw") overriding system value values\n'
            f"(E'\\'', '{SOUND}'::text), (2, '\\x{blob}'), (3, DEFAULT) on conflict do nothing;",
            f"CREATE ROLE a;\nALTER ROLE a WITH PASSWORD '{SOUND}';\n"
            f"UPDATE u SET password = '{SOUND}';"
            "\nUPDATE u SET password = '';",
        ):
            with self.subTest(text):
                self.assertEqual(by_scheme(self.exits(0, check(text))), {"bcrypt": 2, None: 1})

    def test_json_within_a_column(self):
        realm = json.loads((EXPORTS / "keycloak-realm.json").read_text())
        rows = [(c["id"], c["credentialData"]) for u in realm["users"] for c in u["credentials"]]
        csv.writer(text := io.StringIO()).writerows([("id", "credential_data"), *rows, ("x", "")])
        self.has_counts("keycloak-realm.json", check(text.getvalue()))

    def test_every_value_of_the_field_is_judged(self):
        values = [SOUND, "zqplain", SOUND[:-9], SOUND.replace("$12$", "$03$"), HEX]
        result = self.exits(1, check(json.dumps([{"id": 1, "cred": value} for value in values])))
        self.assertEqual(by_scheme(result), {"bcrypt": 1, "unknown or damaged": 3, "md5": 1})
        self.assertNotRegex(result.out + result.err, "zq|DekpEK")

    def test_a_doubt_lists_the_choices_and_field_settles_it(self):
        for text, names in (
            (f"id,password,old_password\n1,{SOUND},{HEX}\n", ["password", "old_password"]),
            (f"id,password,note\n1,{SOUND},was {WEAK}\n", ["password", "note"]),
            (f"id,hash,password\n1,{SOUND},zqplain\n", ["hash", "password"]),
            (
                f"INSERT INTO a (pw) VALUES ('{SOUND}');\nINSERT INTO b (pw) VALUES ('{WEAK}');",
                ["a.pw", "b.pw"],
            ),
        ):
            with self.subTest(text):
                error = self.exits(2, check(text)).err
                for words in (*names, "--field"):
                    self.assertIn(words, error)
                self.assertNotRegex(error, "zq|DekpEK|saE5|5f4d")
                self.exits(0, check(text, f"--field {names[0]}"))
                both = self.exits(1, check(text, "--field {} --field {}".format(*names)))
                self.assertEqual(sum(by_scheme(both).values()), 2)
                self.assertIn("no field other", self.exits(2, check(text, "--field other")).err)

    def test_a_token_is_no_password(self):
        text = f"id,encrypted_password,reset_password_token,note\n1,{SOUND},{HEX},$5/$10\n"
        self.assertEqual(by_scheme(self.exits(0, check(text))), {"bcrypt": 1})
        self.assertIn("api_token", self.exits(2, check(f"id,api_token\n1,{HEX}\n")).err)

    def test_a_name_that_may_be_a_users_is_not_listed(self):
        for text in (
            json.dumps({"zq1": SOUND, "zq2": SOUND}),
            f"zq1,zqplain\nzq2,{SOUND}\n",
            f"zq1,zq2,zq3\nzq4,{SOUND},{SOUND}\n",
        ):
            self.assertNotIn("zq", self.exits(2, check(text)).err)

    def test_json_with_its_keys_sorted_and_its_counts_as_fractions(self):
        for name in ("luks2-metadata.json", "bitwarden-argon2.json", "keycloak-realm.json"):
            text = (EXPORTS / name).read_text()
            again = json.dumps(json.loads(text, parse_int=float), sort_keys=True)
            self.assertCountEqual(check(again).lines()[:-1], check(text).lines()[:-1])

    def test_a_row_with_a_plain_password_is_no_header(self):
        text = f",name,password\nann,user one,zqplain\nbob,user two,{SOUND}\n"
        self.assertEqual(
            by_scheme(self.exits(1, check(text))), {"bcrypt": 1, "unknown or damaged": 1}
        )

    def test_a_damaged_file_is_refused_with_its_cause(self):
        for text, cause in {
            (EXPORTS / "django-dumpdata.json").read_text()[:2000]: "cut short",
            (EXPORTS / "pg-dump.sql").read_text().split("\n7\t")[0]: "ends within a COPY",
            f"INSERT INTO u VALUES (1,'{SOUND}'),(2,'": "ends within",
            f"INSERT INTO u VALUES ('it's','{SOUND}');": "quote",
            f"id,password\n1,{SOUND}\n2,$argon2id$v=19$m=8,t=1,p=1$...\n": "needs quotes",
            f'id,password,note\n1,{SOUND},"a\n2,zqplain,b"\n': "further rows",
            "dn: uid=a\nuserPassword:: e1N\nzq\n": "base64",
            (EXPORTS / "keepass.kdbx").read_bytes()[:150]: "cut short",
        }.items():
            with self.subTest(cause):
                self.assertIn(cause, self.exits(2, check(text)).err)

    def test_limits_hold_for_a_value_and_not_for_a_dump_on_one_line(self):
        long = "x" * (17 << 20)
        for text in (
            f"id,password\n1,{SOUND}\n2,{long}",
            f'[{{"password": "{long}"}}]',
            f"INSERT INTO u VALUES ('{long}');",
            "dn: uid=a\na: b\n" + f" {long[:99]}\n" * 180_000,
            '{"a":' * 99,
            "INSERT INTO u VALUES " + "(" * 99,
        ):
            self.assertIn("limit", self.exits(2, check(text)).err)
        rows = json.dumps([{"password": SOUND, "note": long[:100_000]}] * 180)
        self.assertEqual(by_scheme(self.exits(0, check(rows))), {"bcrypt": 180})

    def test_the_forms_of_other_products(self):
        for line in (SAMPLES / "stored-forms.jsonl").read_text().splitlines():
            form = json.loads(line)
            text = form["string"]
            ldif = f"dn: uid=a\nuserPassword:: {base64.b64encode(text.encode()).decode()}"
            results = [program("check --json --like", text), check(text)]
            if "LDIF" not in form["product"]:
                results += [check(f"name:{text}:19000:0::"), check(json.dumps([text])), check(ldif)]
            for result in results:
                with self.subTest(form["product"]):
                    found, _ = result.lines()
                    self.assertEqual(found["scheme"], form["scheme"])
                    self.assertLessEqual(form["params"].items(), found["params"].items())

    def test_its_own_json_is_judged_again_alike(self):
        for name in ("pg-dump.sql", "mysqldump.sql", "luks2-metadata.json"):
            first = check((EXPORTS / name).read_bytes()).out
            # The totals are summed in another order.
            again, first = (
                re.sub(r"(\.\d{9})\d+", r"\1", text) for text in (check(first).out, first)
            )
            self.assertEqual(again, first)
