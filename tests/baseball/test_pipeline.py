import datetime as dt

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from scoreline.baseball import pipeline as baseball
from scoreline.baseball.inputs import download_season, read_inputs
from scoreline.baseball.years import parse_years, years_label
from scoreline.errors import FetchError, HeldBackError, InputError
from scoreline.storage.credits import RETROSHEET_NOTICE, STATCAST_NOTICE
from scoreline.storage.schemas import TABLES
from tests.support.baseball import (
    THREE_EVENT,
    league_games,
    pitch_lines,
    read_text,
    season_zip,
    three_event_games,
    zipped,
)
from tests.support.site import Reply


@pytest.fixture
def publish(settings, tmp_path):
    def publish(name, content, label=None, years=(), **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        found = baseball.choose_labels(settings, read_inputs(settings, [str(path)], years), label)
        return [baseball.publish_dataset(settings, dataset, **options) for dataset in found]

    return publish


def statcast(games):
    return "\n".join(pitch_lines(read_text(three_event_games(games)).plays))


def test_the_example(settings, store):
    assert baseball.publish_example(settings).credits == []
    table = store.read("run_expectancy", season="three-event")
    assert table["markov"].round(6).tolist() == THREE_EVENT
    assert table["empirical"].isna().all()


def test_a_season_publishes_every_table_with_the_notice(publish, store):
    (published,) = publish("2023.EVN", league_games(48))
    assert published.league == "National League"
    assert RETROSHEET_NOTICE in published.credits
    (commit,) = store.heads("baseball")
    for table in (each for each in TABLES.values() if each.kind == "baseball"):
        file = pq.read_table(pa.BufferReader(store.files.read(commit.tables[table.name])))
        assert set(file["season"].to_pylist()) == {"2023"}
        assert RETROSHEET_NOTICE in file.schema.metadata[b"credit"].decode()


def test_the_same_games_again_are_not_even_parsed(publish, store, monkeypatch):
    publish("2023eve.zip", season_zip(2023))
    files = sorted(store.files.keys("runs"))
    monkeypatch.delattr(baseball, "read_games")
    (again,) = publish("unpacked.txt", three_event_games(4))
    assert not again.is_new
    assert sorted(store.files.keys("runs")) == files


def test_pooling_adds_up_the_seasons_and_follows_their_changes(publish, settings, store):
    both = zipped({f"{year}BBB.EVA": three_event_games(4, year, year) for year in (2022, 2023)})
    (seasons,) = baseball.pools(publish("both.zip", both))
    assert baseball.publish_pooled(settings, seasons).label == "2022-2023"
    assert not baseball.publish_pooled(settings, seasons).is_new
    publish("more.EVA", three_event_games(5, 2023, 2023))
    assert baseball.publish_pooled(settings, seasons).is_new
    n = store.read("run_expectancy").pivot(index=["outs", "bases"], columns="season", values="n")
    assert (n["2022"] + n["2023"] == n["2022-2023"]).all()
    assert set(store.read("plays")["season"]) == {"2022", "2023"}
    assert store.read("batters", season="2022-2023")["name"].tolist() == ["Aki Abe"]


@pytest.mark.parametrize(
    ("name", "content", "label"),
    [
        ("week.EVA", three_event_games(2), None),
        ("cut.EVA", "".join(three_event_games(4).splitlines(True)[:-30]), None),
        ("savant.csv", statcast(5), "2023"),
        ("2023.csv", "1B,HR,outs\n30,3,67", None),
    ],
    ids=["week", "cut", "statcast", "totals"],
)
def test_less_never_displaces_a_stored_season_unasked(publish, store, name, content, label):
    publish("2023eve.zip", season_zip(2023))
    before = store.heads("baseball")
    with pytest.raises(HeldBackError, match="--label NAME"):
        publish(name, content, label)
    assert store.heads("baseball") == before
    assert publish(name, content, label="other")[0].is_new
    assert publish(name, content, label, accept=True)[0].label == "2023"


def test_statcast_holds_a_year_until_retrosheet_has_it(publish, store):
    (first,) = publish("savant.csv", statcast(2))
    assert first.label == "2023"
    assert first.credits[0] == STATCAST_NOTICE
    assert publish("savant.csv", statcast(3))[0].is_new
    with pytest.raises(HeldBackError):
        publish("week.EVA", three_event_games(1))
    publish("2023eve.zip", season_zip(2023))
    assert publish("savant.csv", statcast(3))[0].label == "2023-statcast"
    assert store.read("baseball_sources", season="2023")["kind"][0] == "retrosheet"


def test_totals_are_summed_over_the_seasons_asked_for(publish):
    text = "yearID,1B,HR,outs\n2019,1,1,8\n2020,30,3,67\n2020,20,3,77"
    (published,) = publish("teams.csv", text, years=[2020])
    assert (published.label, published.summary[:9]) == ("teams-2020", "200 plate")
    assert publish("teams.csv", text)[0].label == "teams-2019-2020"
    with pytest.raises(InputError, match="no rows for 2021"):
        publish("teams.csv", text, years=[2021])


@pytest.mark.parametrize(
    "reply",
    [
        Reply(season_zip(2023, seed=1), cut_at=500),
        Reply(season_zip(2023, seed=1)[:500]),
        Reply(b"<html>Down for maintenance</html>"),
        Reply(season_zip(2022)),
        Reply(zipped({"2023BBB.EVA": three_event_games(4).replace(",K", ",Q", 1)})),
        Reply(season_zip(2023, games=3)),
        Reply(status=500),
    ],
)
def test_a_bad_download_leaves_the_tables_as_they_were(site, store, reply):
    site.pages["/events/2023eve.zip"] = [Reply(season_zip(2023)), reply]
    baseball.publish_dataset(site.settings, download_season(site.settings, 2023))
    before = store.heads("baseball")
    with pytest.raises((FetchError, InputError, HeldBackError)):
        baseball.publish_dataset(site.settings, download_season(site.settings, 2023))
    assert store.heads("baseball") == before


def test_with_no_year_the_latest_season_is_found(site):
    with pytest.raises(FetchError, match="give --seasons"):
        download_season(site.settings, None)
    year = dt.date.today().year - 2
    site.pages |= {f"/events/{y}eve.zip": season_zip(y) for y in (year, year - 1)}
    assert download_season(site.settings, None).year == year


def test_seasons_and_their_labels():
    assert years_label(parse_years("2010..2012, 1968")) == "1968+2010-2012"
    for text in ("2015..2010", "20x3", "1066", "9999", ""):
        with pytest.raises(InputError, match="write 2023"):
            parse_years(text)


def test_no_part_of_a_users_url_names_or_describes_a_season(site, store):
    site.pages["/s3cret/s3cret.csv?key=s3cret"] = b"1B,outs\n3,7"
    (dataset,) = read_inputs(site.settings, [f"{site.url}/s3cret/s3cret.csv?key=s3cret"])
    assert baseball.publish_dataset(site.settings, dataset).label.startswith("source-")
    assert "s3cret" not in f"{store.heads('baseball')}{store.read('baseball_sources').values}"
