from scoreline.flows.steps import failed_behind


def test_a_fit_that_could_not_start_names_the_failure_that_it_waits_for():
    jobs = {"woods 2019": [], "woods 2020": ["woods 2019"], "hills 2018": [], "copse 2020": []}
    jobs |= {"hills 2019": ["hills 2018"], "cup 2020": ["copse 2020", "hills 2019"]}
    failed = {"woods 2019", "hills 2018"}

    assert failed_behind("woods 2020", jobs, failed) == "woods 2019"
    assert failed_behind("cup 2020", jobs, failed) == "hills 2018"
