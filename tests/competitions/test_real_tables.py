"""Real results, through `ingest`, against the tables that the leagues published."""

import datetime as dt

import lxml.html
import pandas as pd
import pytest

from scoreline.fitting.cutoffs import matches_as_of
from tests.support.tables import match, season, standings


def places(table, first=1):
    rows = table.iloc[first - 1 :].itertuples()
    return ", ".join(f"{row.team} {row.points}" for row in rows)


@pytest.mark.parametrize(
    ("name", "path", "first", "published"),
    [
        (
            "j1",
            "jleague/results/2018.csv",
            12,
            "Yokohama F. Marinos 41, Shonan Bellmare 41, Sagan Tosu 41, Nagoya Grampus 41, "
            "Júbilo Iwata 41",
        ),
        ("j1", "jleague/results/1996.csv", 1, "Kashima Antlers 66, Nagoya Grampus 63"),
        ("premier-league", "football-data/E0/2324.csv", 15, "Everton 40, Brentford 39"),
        ("championship", "football-data/E1/2122.csv", 21, "Reading 41, Peterborough United 37"),
        (
            "la-liga",
            "football-data/SP1/1415.csv",
            16,
            "Deportivo La Coruña 35, Granada 35, Eibar 35",
        ),
        ("la-liga", "football-data/SP1/2122.csv", 15, "Getafe 39, Mallorca 39, Cádiz 39"),
        (
            "league-one",
            "football-data/E2/2324.csv",
            10,
            "Wycombe Wanderers 65, Leyton Orient 65, Wigan Athletic 62",
        ),
        (
            "league-two",
            "football-data/E3/2324.csv",
            14,
            "Notts County 61, Morecambe 58, Tranmere Rovers 57",
        ),
        ("scottish-championship", "football-data/SC1/1718.csv", 1, "St Mirren 74, Livingston 62"),
        (
            "2-bundesliga",
            "football-data/D2/2223.csv",
            1,
            "Heidenheim 67, Darmstadt 98 67, Hamburger SV 66",
        ),
        (
            "la-liga-2",
            "football-data/SP2/2223.csv",
            1,
            "Granada 75, Las Palmas 72, Levante 72, Alavés 71, Eibar 71",
        ),
        ("serie-b", "football-data/I2/2324.csv", 6, "Palermo 56, Sampdoria 55, Brescia 51"),
        (
            "ligue-2",
            "football-data/F2/2223.csv",
            14,
            "Rodez 46, Laval 46, Valenciennes 45, Annecy 45",
        ),
        ("bundesliga", "football-data/D1/2324.csv", 1, "Bayer Leverkusen 90, Stuttgart 73"),
        ("serie-a", "football-data/I1/2223.csv", 7, "Juventus 62, Fiorentina 56"),
        ("eredivisie", "football-data/N1/1819.csv", 5, "Vitesse 53, Utrecht 53"),
        (
            "primeira-liga",
            "football-data/P1/1920.csv",
            1,
            "Porto 82, Benfica 77, Braga 60, Sporting CP 60",
        ),
        (
            "super-lig",
            "football-data/T1/2324.csv",
            14,
            "Kayserispor 42, Hatayspor 41, Konyaspor 41, Ankaragücü 40",
        ),
        (
            "champions-league",
            "cups/uefa/2024-25_cl.txt",
            1,
            "Liverpool 21, Barcelona 19, Arsenal 19, Inter Milan 19, Atlético Madrid 18, "
            "Bayer Leverkusen 16, Lille 16, Aston Villa 16, Atalanta 15, Borussia Dortmund 15, "
            "Real Madrid 15, Bayern Munich 15, AC Milan 15, PSV Eindhoven 14, "
            "Paris Saint-Germain 13, Benfica 13, Monaco 13, Brest 13, Feyenoord 13, Juventus 12, "
            "Celtic 12, Manchester City 11, Sporting CP 11, Club Brugge 11, Dinamo Zagreb 11, "
            "Stuttgart 10, Shakhtar Donetsk 7, Bologna 6, Red Star Belgrade 6, Sturm Graz 6, "
            "Sparta Prague 4, RB Leipzig 3, Girona 3, Red Bull Salzburg 3, Slovan Bratislava 0, "
            "Young Boys 0",
        ),
    ],
)
def test_final_places(tables, name, path, first, published):
    (table,) = tables(name, path).values()
    assert places(table, first).startswith(published)


def test_brazil_ranks_by_wins_before_goal_difference(tables):
    table = tables("brasileirao", "football-data-new/BRA.csv", "2023")["2023"]
    assert places(table, 7).startswith("Fluminense 56, Athletico Paranaense 56")


def test_austria_halves_points_and_rounds_down(tables):
    table = tables("austrian-bundesliga", "football-data-new/AUT.csv", "2023-24")["2023-24"]
    assert places(table).startswith("Sturm Graz 44, Red Bull Salzburg 42")


@pytest.mark.parametrize(
    ("name", "path", "day", "published"),
    [
        (
            "urc",
            "club/urc-2026.csv",
            "2026-03-24",
            {"Glasgow Warriors": 50 - 8, "Ulster": 42 - 7, "Dragons": 20 - 2, "Edinburgh": 23 - 3},
        ),
        (
            "premiership-rugby",
            "premiership/2025.csv",
            "2025-05-20",
            {"Bath": 71 - 14, "Leicester Tigers": 56 - 11, "Exeter Chiefs": 27 - 4},
        ),
    ],
)
def test_club_rugbys_points_apart_from_try_bonuses(tables, load, store, name, path, day, published):
    """The files have no tries, so the published try bonuses are taken off."""
    competition = load(name, "rules = [{ try_bonus = 0 }]")
    year = max(tables(name, f"rugby/{path}"))
    known = matches_as_of(store.read("matches", name, year), False, dt.date.fromisoformat(day))
    points = standings(known.matches, competition.rules(year)).set_index("team")["points"]
    assert points[list(published)].to_dict() == published


def test_six_nations(tables):
    by_year = tables("six-nations", "rugby/six_nations.csv")
    assert {year: places(by_year[year]) for year in ("2015", "2022", "2025")} == {
        "2015": "Ireland 8, England 8, Wales 8, France 4, Italy 2, Scotland 0",
        "2022": "France 25, Ireland 21, England 10, Scotland 10, Wales 7, Italy 4",
        "2025": "France 21, England 20, Ireland 19, Scotland 11, Italy 5, Wales 3",
    }


@pytest.mark.parametrize(
    ("year", "page"),
    [("2022", "2022_Super_Rugby_season"), ("2025", "2025_Super_Rugby_Pacific_season")],
)
def test_super_rugby_agrees_with_wikipedias_table(tables, load, shared_data, year, page):
    matches = f"wikipedia/rugby/List_of_{year}_Super_Rugby_Pacific_matches.html"
    table = tables("super-rugby", matches, year)[year]
    document = lxml.html.parse(shared_data / f"wikipedia/rugby/{page}.html")
    printed = document.xpath("//table[tbody/tr/th[normalize-space() = 'LB']]")[0]
    rows = [[cell.text_content().strip() for cell in row] for row in printed.iter("tr")]
    header = next(row for row in rows if "LB" in row)
    team = next(at for at, name in enumerate(header) if name.startswith("Team"))
    teams = load("super-rugby").teams
    assert places(table) == ", ".join(
        f"{teams.canonical(row[team].split('(')[0])} {row[header.index('Pts')]}"
        for row in rows
        if row[0].isdigit()
    )


def test_ligue_1_parts_teams_by_away_goals_in_their_meetings(load):
    """How Metz finished above Lorient in 2023-24, though Lorient scored more."""
    results = season("Lorient 2-3 Metz", "Metz 1-2 Lorient", "Lorient 4-4 Nice", "Metz 0-0 Nice")
    assert standings(results, load("ligue-1").rules("2023-24"))["team"][0] == "Metz"


def test_the_special_seasons_groups_and_shootouts(load, shared_data):
    j1 = load("j1")
    rows = pd.concat(map(pd.read_csv, shared_data.glob("jleague/2026/2026[EW]*-J1.csv")))
    results = [
        match(
            f"? {row.home_goal}-{row.away_goal} ?", shootout=(row.home_pk_score, row.away_pk_score)
        )
        | {"home": j1.teams.canonical(row.home_team), "away": j1.teams.canonical(row.away_team)}
        for row in rows.itertuples()
    ]
    table = standings(season(*results), j1.rules("2026-special"))
    # The two who met in the play-off for first place.
    assert table.query("rank == 1")["team"].tolist() == ["Kashima Antlers", "Vissel Kobe"]
    assert table.groupby("group")["points"].sum().to_dict() == {"East": 270, "West": 270}
