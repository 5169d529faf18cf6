// One season of a pool of clubs, which puts the ratings of several leagues on one scale.
//
// A tie's log scoring rates are tempo + supremacy for the home side and tempo - supremacy for the
// away side, as in a league. A league club's strength is its league's gap plus its rating there.
// An outsider is a club of no stored league, and its strength lies about the gap of its country
// plus that of the round at which it enters its cup. Leagues, countries and rounds are all called
// groups. docs/models-clubs.md explains each part.
functions {
  #include functions/score_corrections.stan

  // A league club differs from its rating by that rating's error, and by its form in the cups.
  vector own_sd(vector league_strength_sd, real scale, real form_sd) {
    return hypot(scale * league_strength_sd, form_sd);
  }

  // An outsider keeps a share of its last rating, and returns towards what is usual for its kind.
  vector outsider_strengths(vector usual, vector usual_variance, vector last, vector last_sd,
                            vector kept, vector z) {
    return usual + kept .* (last - usual)
           + sqrt(usual_variance + square(kept) .* (square(last_sd) - usual_variance)) .* z;
  }
}
data {
  // The groups that earlier seasons knew come first, with last season's posterior of their gaps.
  int<lower=0> old_groups, new_groups;
  vector[old_groups] last_gap;
  matrix[old_groups, old_groups] last_gap_axes; // the eigenvectors of its covariance, by row
  vector<lower=0>[old_groups] last_gap_variance; // along each of them
  int<lower=1> breaks; // 1, or more where seasons are missing
  // A new group's gap lies about its parent's, or about zero where the parent is 0.
  array[new_groups] int<lower=0, upper=old_groups + new_groups> parent;
  vector[new_groups] divisions_below; // how far it lies below its parent
  array[new_groups] int<lower=1, upper=3> kind; // a country, a division, or a level of outsiders

  // Clubs are numbered in this order: outsiders, league clubs that have played a tie, the rest.
  int<lower=0> outsiders, league_clubs;
  int<lower=0, upper=league_clubs> tied_clubs;

  array[outsiders] int<lower=1, upper=old_groups + new_groups> country, entry_round, last_group;
  vector<lower=0, upper=1>[outsiders] unknown_country, rated;
  vector<lower=1>[outsiders] seasons_ago;
  // An outsider's last strength was last_strength + last_slope * gap[last_group], give or take.
  vector[outsiders] last_strength, last_slope;
  vector<lower=0>[outsiders] last_strength_sd;

  // These are the leagues' own posteriors. A pace includes the league's way of scoring.
  array[league_clubs] int<lower=1, upper=old_groups + new_groups> league;
  vector[league_clubs] league_strength, league_pace;
  vector<lower=0>[league_clubs] league_strength_sd, league_pace_sd;
  real league_home, league_scoring; // averages over the leagues
  real<lower=0> outsider_pace_sd; // as wide as a league's paces

  // Cup ties.
  int<lower=0> matches;
  array[matches] int<lower=1, upper=outsiders + tied_clubs> home_team, away_team;
  array[matches] int<lower=0> home_score, away_score;
  vector[matches] at_home; // 0 on neutral ground
  vector[matches] duration; // 1, or 4/3 for a score that includes extra time
  vector[matches] edge_then; // the home side's lead in league rating on the day, less today's

  // Clubs that have changed league since last season, and the change in their league strength.
  int<lower=0> movers;
  array[movers] int<lower=1, upper=old_groups + new_groups> moved_from, moved_to;
  vector[movers] change;
  vector<lower=0>[movers] change_sd;

  // Each prior is a mean and an sd. For a scale they are the median and the sd of the logarithm.
  vector[2] scale_prior, pace_scale_prior, division_step_prior, move_share_prior, carry_prior,
            cup_home_prior, cup_scoring_prior, outsider_pace_prior, close_finish_prior,
            low_score_prior, underdispersion_prior;
  vector<lower=0>[2] gap_drift_prior, country_sd_prior, division_sd_prior, level_sd_prior,
                     outsider_sd_prior, form_sd_prior, move_sd_prior;

  // This chooses the sampler's coordinates, and changes no answer.
  matrix[old_groups + new_groups, 4 + old_groups + new_groups] gap_coordinates;

  int<lower=0, upper=1> with_log_lik;
}
transformed data {
  int groups = old_groups + new_groups, clubs = outsiders + league_clubs;
  array[league_clubs - tied_clubs] int idle;
  for (c in 1:size(idle)) {
    idle[c] = tied_clubs + c;
  }
  array[new_groups] int parent_row; // in a vector of the gaps that begins with a zero
  for (g in 1:new_groups) {
    parent_row[g] = parent[g] + 1;
  }
  // A tie's tempo is linear in the pace of its league clubs and in its number of outsiders.
  vector[clubs] known_pace = append_row(zeros_vector(outsiders), league_pace);
  vector[clubs] is_outsider = append_row(ones_vector(outsiders), zeros_vector(league_clubs));
  matrix[matches, 3] tempo_terms = append_col(
      ones_vector(matches), append_col(known_pace[home_team] + known_pace[away_team],
                                       is_outsider[home_team] + is_outsider[away_team]));
  matrix[matches, 2] circumstances = append_col(at_home / 2, edge_then);
  vector[matches] usual_tempo = league_scoring + log(duration);

  matrix[matches, 2] goals = append_col(to_vector(home_score), to_vector(away_score));
  matrix[matches, 3] patterns = score_patterns(home_score, away_score);
  vector[matches] in_normal_time = floor(inv(duration));
}
parameters {
  real<lower=0> gap_drift; // the sd of a gap's change between seasons
  real<lower=0> country_sd; // of the gaps of countries
  real<lower=0> division_sd; // of a division's gap, about a step below the division above
  real<lower=0> level_sd; // of the gaps of rounds, and of a country's non-league clubs
  real<lower=0> outsider_sd; // of an outsider's strength, about what is usual for its kind
  real<lower=0> form_sd; // of a league club's strength in the cups, about its rating
  real<lower=0> move_sd; // of the change in a club that changes league

  real scale; // what a unit of league strength is worth in a cup
  real division_step; // the usual gap between a division and the next
  real move_share; // the share of a gap that shows in the rating of a club that crosses it
  real pace_scale; // what a unit of league pace is worth in a cup
  real cup_home, cup_scoring; // how far the cups' home advantage and scoring exceed the leagues'
  real outsider_pace;
  real<lower=0, upper=1> carry; // the share of an outsider's own strength that lasts a season

  vector[groups] gap_z;
  vector[outsiders] outsider_z;
  vector[tied_clubs] own_z;
}
transformed parameters {
  vector[groups] gap = gap_coordinates * append_row([1, scale, division_step, move_share]', gap_z);
  vector[outsiders + tied_clubs] strength = append_row(
      outsider_strengths(gap[country] + gap[entry_round],
                         square(outsider_sd) + unknown_country * square(country_sd),
                         last_strength + last_slope .* gap[last_group], last_strength_sd,
                         rated .* exp(log(carry) * seasons_ago), outsider_z),
      gap[league[:tied_clubs]] + scale * league_strength[:tied_clubs]
      + own_sd(league_strength_sd[:tied_clubs], scale, form_sd) .* own_z);
}
model {
  // Priors, which after a pool's first season are the last season's posteriors.
  gap_drift ~ lognormal(log(gap_drift_prior[1]), gap_drift_prior[2]);
  country_sd ~ lognormal(log(country_sd_prior[1]), country_sd_prior[2]);
  division_sd ~ lognormal(log(division_sd_prior[1]), division_sd_prior[2]);
  level_sd ~ lognormal(log(level_sd_prior[1]), level_sd_prior[2]);
  outsider_sd ~ lognormal(log(outsider_sd_prior[1]), outsider_sd_prior[2]);
  form_sd ~ lognormal(log(form_sd_prior[1]), form_sd_prior[2]);
  move_sd ~ lognormal(log(move_sd_prior[1]), move_sd_prior[2]);
  scale ~ normal(scale_prior[1], scale_prior[2]);
  division_step ~ normal(division_step_prior[1], division_step_prior[2]);
  move_share ~ normal(move_share_prior[1], move_share_prior[2]);
  pace_scale ~ normal(pace_scale_prior[1], pace_scale_prior[2]);
  cup_home ~ normal(cup_home_prior[1], cup_home_prior[2]);
  cup_scoring ~ normal(cup_scoring_prior[1], cup_scoring_prior[2]);
  outsider_pace ~ normal(outsider_pace_prior[1], outsider_pace_prior[2]);
  carry ~ normal(carry_prior[1], carry_prior[2]);

  // Old gaps have drifted since last season, and new ones lie about their parents'.
  if (old_groups > 0) {
    last_gap_axes * (gap[:old_groups] - last_gap)
        ~ normal(0, sqrt(last_gap_variance + breaks * square(gap_drift)));
  }
  tail(gap, new_groups) ~ normal(append_row(0, gap)[parent_row] - division_step * divisions_below,
                                 [country_sd, division_sd, level_sd][kind]);
  outsider_z ~ std_normal();
  own_z ~ std_normal();

  // A club that goes up rates lower in its new league by about the gap between the two.
  change ~ normal(move_share * (gap[moved_from] - gap[moved_to]), hypot(change_sd, move_sd));

  // Each tie.
  if (matches > 0) {
    vector[matches] supremacy = strength[home_team] - strength[away_team]
                                + circumstances * [league_home + cup_home, scale]';
    vector[matches] tempo = usual_tempo + tempo_terms * [cup_scoring, pace_scale, outsider_pace]';
    home_score ~ poisson_log(tempo + supremacy);
    away_score ~ poisson_log(tempo - supremacy);
  }
}
generated quantities {
  // The ratings today, where the home side's log rate is
  // intercept + home + attack[home] - defence[away], and the away side's has no `home`.
  real home = league_home + cup_home;
  real intercept;
  vector[clubs] attack, defence;
  real average_strength; // the zero of `attack` and `defence`, on the scale of `gap`
  // The score corrections keep the expected goals, so they can be drawn given the rates.
  real close_finish, low_score, underdispersion;
  vector[with_log_lik * matches] log_lik;
  {
    // A club that has played no tie has only its league's word for it.
    vector[clubs] strengths = append_row(strength, to_vector(
        normal_rng(gap[league[idle]] + scale * league_strength[idle],
                   own_sd(league_strength_sd[idle], scale, form_sd))));
    vector[clubs] paces = to_vector(
        normal_rng(pace_scale * known_pace + outsider_pace * is_outsider,
                   append_row(rep_vector(outsider_pace_sd, outsiders), league_pace_sd)));
    average_strength = mean(strengths);
    attack = strengths - average_strength + (paces - mean(paces));
    defence = strengths - average_strength - (paces - mean(paces));
    intercept = league_scoring + cup_scoring + 2 * mean(paces) - home / 2;

    vector[matches] supremacy = strength[home_team] - strength[away_team]
                                + circumstances * [home, scale]';
    vector[matches] tempo = usual_tempo + tempo_terms * [cup_scoring, pace_scale, outsider_pace]';
    matrix[matches, 2] rates = exp(append_col(tempo + supremacy, tempo - supremacy));
    matrix[matches, 3] excesses = diag_pre_multiply(in_normal_time,
                                                    pattern_excesses(patterns, goals, rates));
    vector[3] noise = [std_normal_rng(), std_normal_rng(), std_normal_rng()]';
    vector[3] corrections = drawn_corrections(
        {close_finish_prior, low_score_prior, underdispersion_prior}, excesses, noise);
    close_finish = corrections[1];
    low_score = corrections[2];
    underdispersion = corrections[3];
    if (with_log_lik) log_lik = corrected_log_lik(goals, rates, excesses, corrections);
  }
}
