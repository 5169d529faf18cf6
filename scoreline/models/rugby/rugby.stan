// One season of rugby union. Each side scores tries, conversions and kicks, at odds set by the two
// teams' strength and pace. Effects are in log odds of scoring from one visit, and time is in years.
// The priors are last season's posteriors, so ratings and scales both pass from season to season.
functions {
  #include functions/rugby_scores.stan

  // Return the standard deviation of a prior after `years` of a random walk.
  real widened(vector prior, real drift, real years) {
    return sqrt(square(prior[2]) + square(drift) * years);
  }
  // Return the standard deviation of a rating that keeps a share of itself, and renews the rest.
  vector renewed(vector last_sd, vector kept, real spread) {
    return sqrt(square(kept .* last_sd) + square(spread) * (1 - square(kept)));
  }
  // Return a rough posterior standard deviation, from the prior's and the information in the data.
  vector rough_sd(vector prior_sd, vector information) {
    return inv_sqrt(inv_square(prior_sd) + information);
  }
}
data {
  int<lower=1> teams;
  int<lower=0> matches;
  array[matches] int<lower=1, upper=teams> home_team, away_team;
  vector<lower=0, upper=1>[matches] at_home;  // It is 0 on neutral ground.

  // Ratings run straight between evenly spaced knots, the last of which is today.
  int<lower=1> knots;
  real<lower=0> years_between_knots;
  matrix<lower=0, upper=1>[matches, knots] knot_weight;  // A match shares its two nearest knots.

  // Each distinct score has its possible tries, conversions and kicks: one way where they are
  // known, and otherwise all that add up. It also lists the sides that made it, home sides first.
  int<lower=0> scores, ways, tallies;
  array[ways, 3] int<lower=0> way;
  array[2 * matches] int<lower=1> side_order;
  array[scores + 1] int<lower=1> first_way, first_side;
  matrix[tallies, 2] tally;  // These are the distinct counts of tries and kicks among the ways.
  array[ways] int<lower=1, upper=tallies> way_tally;
  int<lower=1> chances;
  real<lower=0> break_odds;

  // What earlier seasons knew. The remembered teams are those returning, then those absent.
  int<lower=0, upper=teams> returners;
  int<lower=returners> remembered;
  array[returners] int<lower=1, upper=teams> returning;
  array[teams - returners] int<lower=1, upper=teams> newcomers;
  vector[remembered] last_strength_mean;
  matrix[remembered, remembered] last_strength_root;  // It is a square root of their covariance.
  vector[returners] last_form_mean, last_form_slope, last_form_sd;  // Given the team's own strength.
  vector[teams] last_pace_mean, last_pace_sd;
  real last_scoring_covariance;  // Final scores cannot tell more tries from fewer kicks.
  vector<lower=0>[teams] years_away;
  real<lower=0> years_since_last_season;
  real<lower=0> form_years;  // Form falls to 1/e of itself in this time.

  // Each prior is a mean and a standard deviation; for a scale, those of its logarithm.
  vector[2] intercept_prior, kicking_prior, conversion_prior, home_prior, home_kicks_prior;
  vector[2] kick_edge_prior, mismatch_tries_prior, mismatch_kicks_prior;
  vector[2] newcomer_gap_prior, lasting_prior;
  vector[2] long_run_sd_prior, strength_drift_prior, pace_sd_prior;
  vector[2] intercept_drift_prior, kicking_drift_prior, conversion_drift_prior;
  vector[2] looseness_sd_prior, match_effect_sd_prior;

  // The rest, and every offset and multiplier, only speed up sampling. Results tell far more about
  // a season's average than about its opening, so the sampler moves the average.
  vector[knots] knot_share;
  matrix[teams, knots] step_effect;
  vector[teams] pace_information;
  vector[knots - 1] intercept_step_information;
  vector[teams - returners] newcomer_information;
  matrix[teams - returners, teams - returners] newcomer_axes;
  matrix[teams - returners, teams] newcomer_pull;
  matrix[remembered, teams] last_strength_pull;
  real<lower=0> match_effect_unit;

  int<lower=0, upper=1> with_log_lik;
}
transformed data {
  int new_teams = teams - returners;

  // The league's other parameters change between seasons, by these standard deviations a year.
  real slow_drift = 0.01, scale_drift = 0.05;
  real years = years_since_last_season;
  // When a league's tries rise from one season to the next, its kicks tend to fall.
  real drift_correlation = -0.6;

  // A match's looseness and its effect on the edge are both normal. They are integrated out over five
  // kinds of day: ordinary, loose, tight, a side's own and its opponent's.
  row_vector[5] looseness_z = sqrt(3) * [0, 1, -1, 0, 0], match_effect_z = sqrt(3) * [0, 0, 0, 1, -1];
  vector[5] day_weight = [2, 1, 1, 1, 1]' / 6;
  array[5] int for_opponent = {1, 2, 3, 5, 4};

  matrix[teams, knots] years_to_knot = append_col(years_away, rep_matrix(years_between_knots, teams, knots - 1));
  matrix[teams, knots] form_kept = exp(-years_to_knot / form_years);
  vector[teams] pace_kept = exp(-years_away / 6);
  pace_kept[newcomers] = zeros_vector(new_teams);

  matrix[4, ways] way_terms = way_columns(way, chances, break_odds);
}
parameters {
  real mean_intercept;  // An average side's log odds of a try, over the season.
  real kicking;         // Its log odds of a kick.
  real conversion;      // The log odds of converting a try.
  real home;            // Home advantage in tries.
  real home_kicks;      // Home advantage in kicks.
  real kick_edge;       // The share of its edge in tries that the better side also has in kicks.
  real mismatch_tries;  // What a mismatch does to both sides' tries.
  real mismatch_kicks;  // What it does to their kicks.
  real newcomer_gap;    // A new team's long-run strength, against that of the teams it joins.
  real lasting;         // The log odds of the share of a change in strength that lasts.

  real<lower=0> long_run_sd;       // The spread of new teams' long-run strengths.
  real<lower=0> strength_drift;    // How far a strength moves in a year.
  real<lower=0> pace_sd;           // The spread of the teams' pace.
  real<lower=0> intercept_drift;   // How far the league's try rate moves in a year.
  real<lower=0> kicking_drift;     // How far its rate of kicks does.
  real<lower=0> conversion_drift;  // How far its rate of conversions does.
  real<lower=0> looseness_sd;      // How far one match trades kicks for tries.
  real match_effect_coordinate;    // This gives `match_effect_sd`, below.

  // A team with pace both scores and concedes more tries.
  vector<offset=pace_kept .* last_pace_mean,
         multiplier=rough_sd(renewed(last_pace_sd, pace_kept, pace_sd), pace_information)>[teams] pace;
  vector<multiplier=rough_sd(rep_vector(intercept_drift * sqrt(years_between_knots), knots - 1),
                             intercept_step_information)>[knots - 1] intercept_step;

  // The next block turns these into strengths.
  vector[new_teams] newcomer_coordinates;
  vector[remembered] remembered_coordinates;
  vector[teams] opening_form_z;
  matrix[teams, knots] strength_step_z;
}
transformed parameters {
  // This is how far the edge varies on the day. It may be tiny or large, and a logarithm would
  // crowd the large values together, so it is sampled on a scale that turns linear.
  real match_effect_sd = match_effect_unit * log1p_exp(match_effect_coordinate);
  jacobian += log_inv_logit(match_effect_coordinate);

  // A strength is long-run strength, which is a random walk, plus form, which fades.
  matrix[teams, knots] strength;
  vector[teams] form;
  vector[remembered] last_strength = last_strength_mean;
  real opening_log_prior = 0;
  {
    real long_run_drift = strength_drift * inv_logit(lasting);
    real form_sd = (strength_drift - long_run_drift) * sqrt(form_years / 2);
    vector[teams] long_run;
    // This is roughly what the other parameters add to each team's average. It only guides the sampler.
    vector[teams] rest = strength_drift * rows_dot_product(step_effect, strength_step_z);

    // A returning team starts where it left off.
    if (remembered > 0) {
      vector[remembered] last_strength_z = remembered_coordinates - last_strength_pull * rest;
      last_strength += last_strength_root * last_strength_z;
      opening_log_prior += std_normal_lpdf(last_strength_z);
    }
    form[returning] = last_form_mean + last_form_slope .* head(last_strength - last_strength_mean, returners)
                      + last_form_sd .* opening_form_z[returning];
    long_run[returning] = head(last_strength, returners) - form[returning];

    // A newcomer's strength is drawn whole, and then split into its two parts.
    real newcomer_mean = returners > 0 ? mean(long_run[returning]) + newcomer_gap : 0;
    real newcomer_sd = hypot(long_run_sd, form_sd);
    vector[new_teams] width = rough_sd(rep_vector(newcomer_sd, new_teams), newcomer_information);
    rest[returning] += head(last_strength - last_strength_mean, returners);
    rest[newcomers] += newcomer_mean;
    vector[new_teams] newcomer_lead = width .* (newcomer_axes * newcomer_coordinates - newcomer_pull * rest);
    opening_log_prior += normal_lpdf(newcomer_lead | 0, newcomer_sd) + sum(log(width));  // With its Jacobian.
    form[newcomers] = square(form_sd / newcomer_sd) * newcomer_lead
                      + form_sd * long_run_sd / newcomer_sd * opening_form_z[newcomers];
    long_run[newcomers] = newcomer_mean + newcomer_lead - form[newcomers];

    // From knot to knot, one shock moves both parts.
    for (knot in 1:knots) {
      long_run += long_run_drift * (sqrt(years_to_knot[:, knot]) .* strength_step_z[:, knot]);
      form = form_kept[:, knot] .* form
             + form_sd * (sqrt(1 - square(form_kept[:, knot])) .* strength_step_z[:, knot]);
      strength[:, knot] = long_run + form;
    }
  }

  vector[knots] intercept = cumulative_sum(append_row(0, intercept_step));
  intercept += mean_intercept - dot_product(knot_share, intercept);

  real log_likelihood = 0;
  vector[with_log_lik * matches] log_lik;
  if (matches > 0) {
    // The edge is the home side's lead in the log odds of a try, and the tempo is the sides' average.
    vector[matches] edge = rows_dot_product(knot_weight, strength[home_team] - strength[away_team])
                           + home / 2 * at_home;
    vector[teams] relative_pace = pace - mean(pace);
    vector[matches] tempo = knot_weight * intercept + relative_pace[home_team] + relative_pace[away_team];

    // A mismatch trades kicks for tries.
    vector[matches] mismatch = sqrt(square(edge) + 0.25) - 0.5;
    vector[matches] tries = tempo + mismatch_tries * mismatch;
    vector[matches] kicks = kicking + mismatch_kicks * mismatch;
    vector[matches] kick_lead = kick_edge * edge + home_kicks / 2 * at_home;
    matrix[2 * matches, 2] log_odds = append_col(append_row(tries + edge, tries - edge),
                                                 append_row(kicks + kick_lead, kicks - kick_lead));

    // A loose day does too, and either side may have the better of the day.
    row_vector[5] looseness = looseness_sd * looseness_z, match_effect = match_effect_sd * match_effect_z;
    matrix[2, 5] day_shift = [match_effect + looseness, kick_edge * match_effect - looseness];

    matrix[2 * matches, 5] scored = score_odds(
        log_odds, conversion, exp(tally * day_shift), way_terms, way_tally, first_way, side_order, first_side);
    matrix[2 * matches, 5] possible = chance_odds(log_odds, day_shift, break_odds);
    vector[matches] by_match = log(
        (scored[:matches] .* scored[(matches + 1):, for_opponent]
         .* pow(possible[:matches] .* possible[(matches + 1):, for_opponent], -chances)) * day_weight);
    log_likelihood = sum(by_match);
    // A wild step in warm-up can overflow the odds, and a chain would never leave such a point.
    if (is_inf(log_likelihood)) reject("The odds of scoring overflowed.");
    if (with_log_lik) log_lik = by_match;
  }
}
model {
  real intercept_sd = widened(intercept_prior, intercept_drift, years);
  real kicking_sd = widened(kicking_prior, kicking_drift, years);
  real slope = (last_scoring_covariance + drift_correlation * intercept_drift * kicking_drift * years)
               / square(intercept_sd);
  target += normal_lpdf(intercept[1] | intercept_prior[1], intercept_sd);
  kicking ~ normal(kicking_prior[1] + slope * (intercept[1] - intercept_prior[1]),
                   sqrt(square(kicking_sd) - square(slope * intercept_sd)));
  conversion ~ normal(conversion_prior[1], widened(conversion_prior, conversion_drift, years));
  home ~ normal(home_prior[1], widened(home_prior, slow_drift, years));
  home_kicks ~ normal(home_kicks_prior[1], widened(home_kicks_prior, slow_drift, years));
  kick_edge ~ normal(kick_edge_prior[1], widened(kick_edge_prior, slow_drift, years));
  mismatch_tries ~ normal(mismatch_tries_prior[1], widened(mismatch_tries_prior, slow_drift, years));
  mismatch_kicks ~ normal(mismatch_kicks_prior[1], widened(mismatch_kicks_prior, slow_drift, years));
  newcomer_gap ~ normal(newcomer_gap_prior[1], widened(newcomer_gap_prior, slow_drift, years));
  lasting ~ normal(lasting_prior[1], widened(lasting_prior, scale_drift, years));

  long_run_sd ~ lognormal(long_run_sd_prior[1], widened(long_run_sd_prior, scale_drift, years));
  strength_drift ~ lognormal(strength_drift_prior[1], widened(strength_drift_prior, scale_drift, years));
  pace_sd ~ lognormal(pace_sd_prior[1], widened(pace_sd_prior, scale_drift, years));
  intercept_drift ~ lognormal(intercept_drift_prior[1], widened(intercept_drift_prior, scale_drift, years));
  kicking_drift ~ lognormal(kicking_drift_prior[1], widened(kicking_drift_prior, scale_drift, years));
  conversion_drift ~ lognormal(conversion_drift_prior[1], widened(conversion_drift_prior, scale_drift, years));
  looseness_sd ~ lognormal(looseness_sd_prior[1], widened(looseness_sd_prior, scale_drift, years));
  match_effect_sd ~ lognormal(match_effect_sd_prior[1], widened(match_effect_sd_prior, scale_drift, years));

  pace ~ normal(pace_kept .* last_pace_mean, renewed(last_pace_sd, pace_kept, pace_sd));
  if (knots > 1) intercept_step ~ normal(0, intercept_drift * sqrt(years_between_knots));
  opening_form_z ~ std_normal();
  to_vector(strength_step_z) ~ std_normal();

  target += opening_log_prior + log_likelihood;
}
