USE = "Stock is counted weekly. Any shortfall goes to the DFR. She signs for it.\n"
EXPLAINED = USE.replace("DFR", "Director of Finance and Resources (DFR)")


def count(cli):
    return cli("lint", "--model", "fast").stdout.count("undefined-term")


def test_a_definition_in_another_file_counts(cli, project):
    project("a.md", USE)
    assert count(cli) == 1
    project("people.md", "The Director of Finance and Resources (DFR) sits upstairs. Knock first.")
    assert count(cli) == 0


def test_a_definition_in_another_version_of_the_text_does_not(cli, project):
    project("a.md", USE)
    project("a-revised.md", EXPLAINED)
    assert count(cli) == 1


def test_the_setting_adds_a_projects_own_terms(cli, project):
    project("a.md", USE)
    project("segue.toml", '[lint]\nterms = ["DFR"]\n')
    assert count(cli) == 0
