// One year of international football, starting from what the last year's fit left behind.
//
// A side's log scoring rate is its attack minus the other side's defence. Attack is strength plus
// pace, defence is strength minus pace, and a host has half of its home advantage added to each.
// Nations play so seldom that one value of each serves for the year. docs/models-nations.md
// explains each part.
functions {
  #include functions/score_corrections.stan

  // Each side's expected goals are rout * log(1 + exp(scoring + attack - defence) / rout). In an
  // even match that is nearly the usual exponential, but a side that is far better eases off.
  vector expected_goals(vector strength, vector pace, vector home_advantage, real scoring,
                        real rout, array[] int scorer, array[] int conceder) {
    vector[2 * rows(pace)] by_ground = append_row(strength, strength + home_advantage / 2);
    vector[2 * rows(pace)] paces = append_row(pace, pace);
    vector[2 * rows(pace)] attack = by_ground + paces + (scoring - log(rout));
    vector[2 * rows(pace)] defence = by_ground - paces;
    return rout * log1p(exp(attack)[scorer] .* exp(-defence)[conceder]);
  }

  // Weak nations change faster than strong ones. This is the sd of a week's change in strength.
  vector drifts(real strength_drift, real volatility, vector strength) {
    return strength_drift * exp(-volatility * fmax(strength, -2));
  }

  vector centred(vector values) {
    return values - mean(values);
  }
}
data {
  int<lower=2> teams;
  real<lower=0> weeks_before; // from the middle of the last year's matches to that of this year's
  real<lower=0> weeks_after; // from there to the latest result

  // Results.
  int<lower=0> matches;
  array[matches] int<lower=1, upper=teams> home_team, away_team;
  array[matches] int<lower=0> home_score, away_score;
  array[matches] int<lower=0, upper=1> at_home; // 0 on neutral ground
  vector[matches] duration; // 1, or 4/3 for a score that is known to include extra time

  // Each team was rated last year, is seen for the first time, or belongs to the first year of all.
  vector<lower=0, upper=1>[teams] rated, newcomer, founder;
  // Last year's posterior, which is zero for a team that was not rated.
  vector[teams] last_strength, last_pace, last_pace_sd, last_home_edge, last_home_edge_sd;
  // Nations that mostly play each other are misjudged together. So the error in `last_strength` is
  // a team's own, plus its loadings on a few shared errors, which are much like confederations.
  vector[teams] last_strength_sd;
  int<lower=1> shared_errors;
  matrix[teams, shared_errors] loadings;

  // Each prior is a mean and an sd. For a scale they are the median and the sd of the logarithm.
  vector[2] scoring_prior, home_prior, volatility_prior, newcomer_strength_prior,
            close_finish_prior, low_score_prior;
  vector<lower=0>[2] strength_drift_prior, pace_drift_prior, founder_sd_prior, newcomer_sd_prior,
                     pace_sd_prior, home_edge_sd_prior, rout_prior;

  // These choose the sampler's coordinates, and change no answer.
  int<lower=1> stretches;
  vector[teams + shared_errors] guess, rough_sd;
  matrix[stretches, teams + shared_errors] directions;
  matrix[teams + shared_errors, stretches] stretch;

  int<lower=0, upper=1> with_log_lik;
}
transformed data {
  // These shares of a pace and of a home edge last from one year to the next. One year's matches
  // say nothing of them, and forecasts hardly change with them.
  vector[teams] pace_carry = rated * 0.93 ^ (weeks_before / 52);
  vector[teams] edge_carry = rated * 0.98 ^ (weeks_before / 52);

  // The home sides come first, and then the away sides. A host is numbered `teams` higher.
  array[matches] int home_side;
  for (m in 1:matches) {
    home_side[m] = home_team[m] + teams * at_home[m];
  }
  array[2 * matches] int scorer = append_array(home_side, away_team);
  array[2 * matches] int conceder = append_array(away_team, home_side);
  array[2 * matches] int goals = append_array(home_score, away_score);
  vector[2 * matches] durations = append_row(duration, duration);

  matrix[matches, 2] scores = to_matrix(goals, matches, 2);
  matrix[matches, 3] patterns = score_patterns(home_score, away_score);
  vector[matches] in_normal_time = floor(inv(duration));

  // These parts of each team's prior do not depend on the scales.
  vector[teams] unrated = 1 - rated;
  vector[teams] strength_variance = square(last_strength_sd);
  vector[teams] pace_variance = square(pace_carry .* last_pace_sd);
  vector[teams] edge_variance = square(edge_carry .* last_home_edge_sd);
  vector[teams] edge_renewal = 1 - square(edge_carry);
}
parameters {
  real<lower=0> strength_drift, pace_drift; // the sd of a week's change, for an average nation
  real<lower=0> founder_sd, newcomer_sd; // of strength
  real<lower=0> pace_sd; // of a founder's or newcomer's pace
  real<lower=0> home_edge_sd; // of home advantage, between nations
  real<lower=0> rout; // the expected goals at which a side has clearly eased off
  real volatility; // how fast the drift grows as strength falls
  real newcomer_strength; // the usual strength of a nation that is seen for the first time
  real scoring; // the log rate of each side in an even match on neutral ground
  real home; // the usual home advantage

  vector[teams + shared_errors] coordinates; // of the strengths and the shared errors
  vector[teams] pace_z, home_edge_z;
}
transformed parameters {
  vector[teams] strength;
  vector[shared_errors] shared_error;
  {
    // This map is linear and fixed, so it needs no Jacobian.
    vector[teams + shared_errors] both = guess + rough_sd .* coordinates
                                         + stretch * (directions * coordinates);
    strength = head(both, teams);
    shared_error = tail(both, shared_errors);
  }
  vector[teams] pace = centred(
      pace_carry .* last_pace
      + pace_z .* sqrt(pace_variance + rated * (weeks_before * square(pace_drift))
                       + unrated * square(pace_sd)));
  // This is a nation's own home advantage, less the usual one.
  vector[teams] home_edge =
      edge_carry .* last_home_edge
      + home_edge_z .* sqrt(edge_variance + edge_renewal * square(home_edge_sd));
}
model {
  // Priors, which after the first year are the last year's posteriors.
  strength_drift ~ lognormal(log(strength_drift_prior[1]), strength_drift_prior[2]);
  pace_drift ~ lognormal(log(pace_drift_prior[1]), pace_drift_prior[2]);
  founder_sd ~ lognormal(log(founder_sd_prior[1]), founder_sd_prior[2]);
  newcomer_sd ~ lognormal(log(newcomer_sd_prior[1]), newcomer_sd_prior[2]);
  pace_sd ~ lognormal(log(pace_sd_prior[1]), pace_sd_prior[2]);
  home_edge_sd ~ lognormal(log(home_edge_sd_prior[1]), home_edge_sd_prior[2]);
  rout ~ lognormal(log(rout_prior[1]), rout_prior[2]);
  volatility ~ normal(volatility_prior[1], volatility_prior[2]);
  newcomer_strength ~ normal(newcomer_strength_prior[1], newcomer_strength_prior[2]);
  scoring ~ normal(scoring_prior[1], scoring_prior[2]);
  home ~ normal(home_prior[1], home_prior[2]);

  // The teams.
  shared_error ~ std_normal();
  strength ~ normal(
      last_strength + loadings * shared_error + newcomer * newcomer_strength,
      sqrt(strength_variance
           + (rated * weeks_before) .* square(drifts(strength_drift, volatility, last_strength))
           + newcomer * square(newcomer_sd) + founder * square(founder_sd)));
  pace_z ~ std_normal();
  home_edge_z ~ std_normal();

  // The matches.
  goals ~ poisson(durations .* expected_goals(strength, pace, home + home_edge, scoring, rout,
                                              scorer, conceder));
}
generated quantities {
  // The ratings at the latest result. Before any easing off, the home side's log rate is
  // intercept + home + attack[home] - defence[away], the away side's has no `home`, and half of the
  // host's `home_edge` is added to the one and taken from the other.
  real intercept = scoring - home / 2;
  vector[teams] attack, defence;
  // The score corrections keep the expected goals, so they can be drawn given the rates.
  real close_finish, low_score;
  vector[with_log_lik * matches] log_lik;
  {
    real root_weeks = sqrt(weeks_after + 1e-9);
    vector[teams] strength_now = to_vector(
        normal_rng(strength, root_weeks * drifts(strength_drift, volatility, centred(strength))));
    vector[teams] pace_now = to_vector(normal_rng(pace, root_weeks * pace_drift));
    attack = centred(strength_now + pace_now);
    defence = centred(strength_now - pace_now);

    vector[2 * matches] expected = expected_goals(strength, pace, home + home_edge, scoring, rout,
                                                  scorer, conceder);
    matrix[matches, 2] rates = to_matrix(durations .* expected, matches, 2);
    // `rout` already eases off high scores, so the pattern of underdispersion is left out.
    matrix[matches, 2] excesses = diag_pre_multiply(
        in_normal_time, pattern_excesses(patterns, scores, rates)[:, :2]);
    vector[2] corrections = drawn_corrections({close_finish_prior, low_score_prior}, excesses,
                                              [std_normal_rng(), std_normal_rng()]');
    close_finish = corrections[1];
    low_score = corrections[2];
    if (with_log_lik) log_lik = corrected_log_lik(scores, rates, excesses, corrections);
  }
}
