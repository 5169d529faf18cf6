// One season of a football league, starting from what the last season's fit left behind.
//
// A match's log scoring rates are tempo + supremacy for the home side and tempo - supremacy for the
// away side. Goals, chances and odds are all evidence on those two. A team's strength adds to its
// supremacy, and its pace to the tempo. Both follow random walks through a few periods, which are
// shortest near the present. Each is a vector of cells: every team in the first period, then every
// team in the second, and so on. docs/models-football.md explains each part.
//
// The next line lets the compiler differentiate whole vectors at once, which saves a third of the
// time. It cannot do so for a vector that meets `append_row` or `mean`, or is indexed in a loop.
// stanc --O1
functions {
  #include functions/score_corrections.stan

  // A coefficient's prior is a mean and an sd. A scale's is a median and the sd of the logarithm.
  real coefficient_lpdf(real value, array[] real prior) {
    return normal_lpdf(value | prior[1], prior[2]);
  }
  real scale_lpdf(real value, array[] real prior) {
    return lognormal_lpdf(value | log(prior[1]), prior[2]);
  }

  // Effects with this scale have about this sd, once the data have added their information.
  real spread(real scale, real information) {
    return inv_sqrt(inv_square(scale) + information);
  }

  // A random walk is built from its weighted average over the season, and its steps.
  vector league_walk(real average, row_vector steps, matrix step_effects) {
    return average + (steps * step_effects)';
  }
  vector team_walks(vector averages, matrix steps, matrix step_effects) {
    return to_vector(rep_matrix(averages, cols(step_effects)) + steps * step_effects);
  }

  // Each match's supremacy comes from the strengths, the ground and the stakes.
  vector supremacies(vector strength, vector home_advantage, real urgency, vector strength_shown,
                     matrix circumstances, array[] int home_cell, array[] int away_cell) {
    vector[cols(circumstances)] effects = rep_vector(urgency, cols(circumstances));
    effects[2:] = home_advantage;
    return strength_shown .* (strength[home_cell] - strength[away_cell]) + circumstances * effects;
  }

  // Each match's tempo comes from the calendar, and from how far the paces exceed the average.
  vector tempos(vector pace, vector scoring, real slow_start, real late_goals, matrix calendar,
                matrix average_pair, array[] int home_cell, array[] int away_cell) {
    vector[cols(calendar)] effects = rep_vector(-slow_start, cols(calendar));
    effects[2] = late_goals;
    effects[3:] = scoring - average_pair * pace;
    return pace[home_cell] + pace[away_cell] + calendar * effects;
  }
}
data {
  int<lower=2> teams;
  int<lower=1> periods;
  // These are weeks of drift. A rating holds its average value through each period.
  real<lower=0> weeks_before; // from the season's opening to the first period
  vector<lower=0>[periods - 1] weeks_between; // from one period to the next
  real<lower=0> weeks_after; // from the last period to the latest result
  vector<lower=0>[periods] weeks_within; // from a period to one of its own matches

  // Results.
  int<lower=0> matches;
  array[matches] int<lower=1, upper=periods> period;
  array[matches] int<lower=1, upper=teams> home_team, away_team;
  array[matches] int<lower=0> home_score, away_score;
  vector[matches] at_home; // 0 on neutral ground
  vector[matches] duration; // 1, or 4/3 for a score that includes extra time
  vector[matches] stake_edge; // the home side's stake minus the away side's
  vector[matches] stake_total; // both sides' stakes, less what was usual that week
  vector[matches] red_card_edge; // the away side's red cards minus the home side's
  vector[matches] early; // 1 in the season's first week, and fading after it
  vector[matches] late; // 1 in the league's last week, and fading before it
  vector[matches] summer; // 1 at the height of the northern summer, and -1 half a year later

  // Chances: shots, shots on target, corners and expected goals, on the scale of the log rates.
  int<lower=0> with_chances;
  array[with_chances] int<lower=1, upper=matches> chance_match;
  vector[with_chances] chance_supremacy, chance_tempo;

  // Odds: the supremacy that the result odds imply, and the tempo that the totals imply.
  int<lower=0> with_odds, with_totals;
  array[with_odds] int<lower=1, upper=matches> odds_match;
  array[with_totals] int<lower=1, upper=matches> totals_match;
  vector[with_odds] odds_supremacy;
  vector[with_totals] odds_tempo;
  // These count the goals by which each team's margins and totals beat the odds: before the first
  // period, between periods, after the last, and from a period to each of its matches.
  vector[teams] margin_surprise_before, margin_surprise_after;
  vector[teams] total_surprise_before, total_surprise_after;
  matrix[teams, periods - 1] margin_surprise_between, total_surprise_between;
  vector[with_odds] margin_surprise_within; // the home side's minus the away side's
  vector[with_totals] total_surprise_within; // the sum of both sides'

  // Each team stayed, came from below or above, or founded the league. An unknown origin is split.
  vector<lower=0, upper=1>[teams] stayed, from_below, from_above, founder;
  vector<lower=0, upper=1>[teams] returning; // a newcomer that has been here before
  vector<lower=0>[teams] unknown_origin; // a newcomer whose last season is not stored
  int<lower=1> breaks; // 1, or more where seasons are missing
  // Last season's posterior, which is zero for a team that did not stay.
  vector[teams] last_strength, last_strength_sd, last_pace, last_pace_sd;
  vector[teams] last_strength_style, last_strength_style_sd, last_pace_style, last_pace_style_sd;
  vector[teams] long_run_strength; // a moving average of the club's seasons here
  vector[teams] record_strength, record_pace; // a newcomer's, in its last division

  // Priors.
  array[2] real scoring_prior, home_prior, urgency_prior, slow_start_prior, late_goals_prior,
                summer_goals_prior, carry_prior, memory_prior, lean_prior, promoted_prior,
                relegated_prior, chance_home_prior, strength_reaction_prior, pace_reaction_prior,
                totals_bias_prior,
                strength_drift_prior, pace_drift_prior, scoring_drift_prior, home_drift_prior,
                strength_jump_prior, pace_jump_prior, founder_sd_prior, newcomer_sd_prior,
                pace_sd_prior, style_sd_prior, chance_noise_prior, odds_noise_prior,
                totals_noise_prior;
  vector[2] close_finish_prior, low_score_prior, underdispersion_prior;

  // These choose the sampler's coordinates, and change no answer. It sees each effect divided by
  // its spread, so an effect is non-centred where the data say little, and centred where they do.
  matrix[periods - 1, periods] strength_step_effects, pace_step_effects, league_step_effects;
  real<lower=0> strength_drift_information, pace_drift_information, scoring_drift_information,
                home_drift_information, style_sd_information;
  matrix[teams, 4] strength_spreads; // a constant, and a slope in each scale
  matrix[teams, 3] pace_spreads;
  // A pull is how far one parameter tends to follow another.
  matrix[teams, 5] strength_pulls;
  row_vector[4] scoring_pulls;
  vector[2] strength_step_pulls, pace_step_pulls; // a constant, and a slope in the reaction
  vector[teams] lean_pull, pace_guess;
  int<lower=0, upper=1> with_strength_centre, with_pace_centre;
  real<lower=0> strength_centre_sd, pace_centre_sd;
  real<lower=0> reaction_unit;

  int<lower=0, upper=1> with_log_lik;
}
transformed data {
  // One league's history says too little about these, so they were fitted across many.
  real red_card_effect = 0.13; // on supremacy
  real caution = 0.05; // the tempo that is lost with a unit more at stake for either side
  real levelling = 0.15; // the share of a gap in strength that does not show in the last week
  real pace_carry = 0.76 ^ breaks; // the shares that last from one season to the next
  real style_carry = 0.6 ^ breaks;
  real style_to_strength = 0.1; // the share of last season's style that turns into goals
  real record_carry = 0.65; // the shares of a newcomer's record that it brings with it
  real record_pace_carry = 0.3;
  real return_carry = 0.35; // the share of its earlier strength that a club returns with
  real return_bonus = 0.04;
  real unknown_origin_sd = 0.06;
  real odds_freedom = 25; // Student's t keeps a misprint or a reserve side from moving much.

  vector[teams] carried_pace = pace_carry * last_pace + record_pace_carry * record_pace;
  vector[teams] carried_strength = pace_carry * last_strength; // whose lean is in `carried_pace`
  int styled_teams = with_chances > 0 ? teams : 0;
  vector[styled_teams] carried_strength_style = style_carry * last_strength_style[:styled_teams];
  vector[styled_teams] carried_pace_style = style_carry * last_pace_style[:styled_teams];

  int cells = teams * periods, steps = periods - 1;
  row_vector[steps] per_root_week = inv_sqrt(weeks_between)';
  matrix[teams, steps] each_per_root_week = rep_matrix(per_root_week, teams);
  // This turns paces into those of an average pair of teams in each period.
  matrix[periods, cells] average_pair = rep_matrix(0, periods, cells);
  for (cell in 1:cells) average_pair[1 + (cell - 1) %/% teams, cell] = 2.0 / teams;

  array[matches] int home_cell, away_cell;
  // These are the covariates of the supremacy and of the tempo, with a column for each period.
  matrix[matches, 1 + periods] circumstances = rep_matrix(0, matches, 1 + periods);
  matrix[matches, 2 + periods] calendar = rep_matrix(0, matches, 2 + periods);
  // These act on goals alone, since the odds do not allow for them.
  vector[matches] tempo_shift, supremacy_shift;
  matrix[matches, 2] goals;
  vector[matches] strength_shown, in_normal_time;
  for (m in 1:matches) {
    home_cell[m] = home_team[m] + teams * (period[m] - 1);
    away_cell[m] = away_team[m] + teams * (period[m] - 1);
    circumstances[m, 1] = stake_edge[m];
    // Half of the home advantage goes to the home side's log rate, and half comes off the other's.
    circumstances[m, 1 + period[m]] = at_home[m] / 2;
    calendar[m, 1] = early[m];
    calendar[m, 2] = late[m];
    calendar[m, 2 + period[m]] = 1;
    tempo_shift[m] = log(duration[m]) - caution * stake_total[m];
    supremacy_shift[m] = red_card_effect * red_card_edge[m];
    goals[m] = [home_score[m], away_score[m]];
    strength_shown[m] = 1 - levelling * late[m];
    in_normal_time[m] = duration[m] == 1;
  }
  matrix[matches, 3] patterns = score_patterns(home_score, away_score);
  real mean_early = sum(early) / max(matches, 1), mean_late = sum(late) / max(matches, 1);
  array[with_chances] int hosts = home_team[chance_match], visitors = away_team[chance_match];
  vector[with_chances] chance_at_home = at_home[chance_match];
  array[with_odds] int odds_period = period[odds_match];
  array[with_totals] int totals_period = period[totals_match];
}
parameters {
  // A drift is the sd of a week's change, and a jump is that of the change between seasons.
  real<lower=0> strength_drift, pace_drift, scoring_drift, home_drift;
  real<lower=0> strength_jump, pace_jump;
  real<lower=0> founder_sd; // of strength, in the league's first season
  real<lower=0> newcomer_sd; // of strength, about what a newcomer's past suggests
  real<lower=0> pace_sd; // of a founder's or newcomer's pace
  real<lower=0> style_sd;
  real<lower=0> chance_noise, odds_noise, totals_noise;

  real carry; // the share of strength that lasts from one season to the next
  real memory; // the weight in it of the club's long-run strength
  real promoted, relegated; // the usual strength of a team from below, and from above
  real lean; // the pace that comes with strength
  real urgency; // the supremacy that comes with a unit more at stake
  real slow_start; // the tempo that is missing in a season's first week
  real late_goals; // the tempo that is added in its last
  real summer_goals; // the tempo that is added in high summer, and lost in deep winter
  real chance_home; // how much more home advantage shows in chances than in goals
  // Ratings react by this much to each goal by which a margin or total beats the odds.
  real<multiplier=reaction_unit> strength_reaction, pace_reaction;
  real totals_bias; // how far the odds overstate the tempo

  // Matches say nothing of the level that all teams share, so the sampler moves it by itself.
  real strength_centre, pace_centre;
  // Each random walk is its weighted average over the season, and its steps from period to period.
  real home_average;
  real<offset=scoring_pulls * [slow_start, late_goals, summer_goals, totals_bias]'> scoring_average;
  vector<offset=strength_pulls * [1, strength_centre, carry, promoted, relegated]',
         multiplier=strength_spreads * [1, strength_jump, founder_sd, newcomer_sd]'
        >[teams] strength_average;
  vector<offset=lean * (lean_pull .* (strength_average - carried_strength))
                + pace_guess + with_pace_centre * pace_centre,
         multiplier=pace_spreads * [1, pace_jump, pace_sd]'>[teams] pace_average;
  row_vector<multiplier=spread(home_drift, home_drift_information)>[steps] home_steps;
  row_vector<multiplier=spread(scoring_drift, scoring_drift_information)>[steps] scoring_steps;
  matrix<offset=(strength_step_pulls[1] + strength_step_pulls[2] * strength_reaction)
                * margin_surprise_between,
         multiplier=spread(strength_drift, strength_drift_information)
        >[teams, steps] strength_steps;
  matrix<offset=(pace_step_pulls[1] + pace_step_pulls[2] * pace_reaction) * total_surprise_between,
         multiplier=spread(pace_drift, pace_drift_information)>[teams, steps] pace_steps;
  // A team's styles are how far its chances overstate its strength and its pace.
  vector<offset=carried_strength_style,
         multiplier=spread(style_sd, style_sd_information)>[styled_teams] strength_style;
  vector<offset=carried_pace_style,
         multiplier=spread(style_sd, style_sd_information)>[styled_teams] pace_style;
  vector[3] correction_noise; // how far each score correction is from its mean, in sds
}
model {
  vector[cells] strength = team_walks(strength_average, strength_steps, strength_step_effects);
  vector[cells] pace = team_walks(pace_average, pace_steps, pace_step_effects);
  vector[periods] home_advantage = league_walk(home_average, home_steps, league_step_effects);
  vector[periods] scoring = league_walk(scoring_average, scoring_steps, league_step_effects);

  // Priors, which after a league's first season are the last season's posteriors.
  strength_drift ~ scale(strength_drift_prior);
  pace_drift ~ scale(pace_drift_prior);
  scoring_drift ~ scale(scoring_drift_prior);
  home_drift ~ scale(home_drift_prior);
  strength_jump ~ scale(strength_jump_prior);
  pace_jump ~ scale(pace_jump_prior);
  founder_sd ~ scale(founder_sd_prior);
  newcomer_sd ~ scale(newcomer_sd_prior);
  pace_sd ~ scale(pace_sd_prior);
  style_sd ~ scale(style_sd_prior);
  chance_noise ~ scale(chance_noise_prior);
  odds_noise ~ scale(odds_noise_prior);
  totals_noise ~ scale(totals_noise_prior);
  carry ~ coefficient(carry_prior);
  memory ~ coefficient(memory_prior);
  promoted ~ coefficient(promoted_prior);
  relegated ~ coefficient(relegated_prior);
  lean ~ coefficient(lean_prior);
  urgency ~ coefficient(urgency_prior);
  slow_start ~ coefficient(slow_start_prior);
  late_goals ~ coefficient(late_goals_prior);
  summer_goals ~ coefficient(summer_goals_prior);
  chance_home ~ coefficient(chance_home_prior);
  strength_reaction ~ coefficient(strength_reaction_prior);
  pace_reaction ~ coefficient(pace_reaction_prior);
  totals_bias ~ coefficient(totals_bias_prior);
  correction_noise ~ std_normal();
  // The centres only follow the teams, and so change nothing else.
  strength_centre ~ normal(with_strength_centre * sum(strength_average) / teams,
                           strength_centre_sd);
  pace_centre ~ normal(with_pace_centre * sum(pace_average) / teams, pace_centre_sd);

  // The season's opening. The variances include the drift up to the first period.
  real strength_drifted = weeks_before * square(strength_drift);
  real stayer_variance = breaks * square(strength_jump) + strength_drifted;
  real pace_drifted = weeks_before * square(pace_drift);
  real stayer_pace_variance = breaks * square(pace_jump) + pace_drifted;
  vector[teams] expected_strength, opening_sd, opening_pace_sd;
  for (t in 1:teams) {
    if (stayed[t] == 1) {
      real lasting = last_strength[t] + memory * (long_run_strength[t] - last_strength[t]);
      expected_strength[t] = carry * lasting + style_to_strength * last_strength_style[t];
      opening_sd[t] = sqrt(square(last_strength_sd[t]) + stayer_variance);
      opening_pace_sd[t] = sqrt(square(pace_carry * last_pace_sd[t]) + stayer_pace_variance);
    } else if (founder[t] == 1) {
      expected_strength[t] = 0;
      opening_sd[t] = sqrt(square(founder_sd) + strength_drifted);
      opening_pace_sd[t] = sqrt(square(pace_sd) + pace_drifted);
    } else {
      real usual = promoted * from_below[t] + relegated * from_above[t];
      real on_return = return_bonus * from_below[t] + return_carry * (long_run_strength[t] - usual);
      real origin_variance = unknown_origin[t] * square(unknown_origin_sd)
                             + from_below[t] * from_above[t] * square(relegated - promoted);
      expected_strength[t] = usual + record_carry * record_strength[t] + returning[t] * on_return;
      opening_sd[t] = sqrt(square(newcomer_sd) + origin_variance + strength_drifted);
      opening_pace_sd[t] = sqrt(square(pace_sd) + pace_drifted);
    }
  }
  vector[teams] opening_strength = strength[:teams], opening_pace = pace[:teams];
  vector[teams] expected_pace = carried_pace + lean * (opening_strength - carried_strength);
  matrix[teams, steps] strength_change = strength_steps, pace_change = pace_steps;
  // Reactions to surprises are no part of the random change.
  if (with_odds > 0) {
    opening_strength -= strength_reaction * margin_surprise_before;
    opening_pace -= pace_reaction * total_surprise_before;
    strength_change -= strength_reaction * margin_surprise_between;
    pace_change -= pace_reaction * total_surprise_between;
  }
  // On vectors, `target +=` compiles in half the time of `~`.
  target += normal_lpdf(opening_strength | expected_strength, opening_sd);
  target += normal_lpdf(opening_pace | expected_pace, opening_pace_sd);
  home_advantage[1] ~ normal(home_prior[1],
                             sqrt(square(home_prior[2]) + weeks_before * square(home_drift)));
  scoring[1] ~ normal(scoring_prior[1],
                      sqrt(square(scoring_prior[2]) + weeks_before * square(scoring_drift)));

  // Movement within the season.
  target += normal_lpdf(to_vector(strength_change .* each_per_root_week) | 0, strength_drift);
  target += normal_lpdf(to_vector(pace_change .* each_per_root_week) | 0, pace_drift);
  target += normal_lpdf(home_steps .* per_root_week | 0, home_drift);
  target += normal_lpdf(scoring_steps .* per_root_week | 0, scoring_drift);

  // Each match.
  vector[matches] supremacy = supremacies(strength, home_advantage, urgency, strength_shown,
                                          circumstances, home_cell, away_cell);
  vector[matches] tempo = tempos(pace, scoring, slow_start, late_goals, calendar, average_pair,
                                 home_cell, away_cell);

  // Goals.
  vector[matches] goal_tempo = tempo + tempo_shift + summer_goals * summer;
  vector[matches] goal_supremacy = supremacy + supremacy_shift;
  home_score ~ poisson_log(goal_tempo + goal_supremacy);
  away_score ~ poisson_log(goal_tempo - goal_supremacy);

  // Chances. Their tempo is measured from the season's average.
  if (with_chances > 0) {
    vector[teams] style_variance = square(style_sd) * (1 - square(style_carry) * stayed);
    target += normal_lpdf(strength_style | carried_strength_style,
                          sqrt(square(style_carry * last_strength_style_sd) + style_variance));
    target += normal_lpdf(pace_style | carried_pace_style,
                          sqrt(square(style_carry * last_pace_style_sd) + style_variance));
    vector[with_chances] expected = supremacy[chance_match] + chance_home * chance_at_home
                                    + (strength_style[hosts] - strength_style[visitors]);
    target += normal_lpdf(chance_supremacy | expected, chance_noise);
    real average_tempo = scoring_average - slow_start * mean_early + late_goals * mean_late;
    vector[teams] tempo_style = pace_style - average_tempo / 2;
    expected = tempo[chance_match] + (tempo_style[hosts] + tempo_style[visitors]);
    target += normal_lpdf(chance_tempo | expected, chance_noise);
  }

  // Odds. They are so precise that both teams' drift within a period adds to their noise.
  if (with_odds > 0) {
    vector[periods] odds_sd, totals_sd;
    for (p in 1:periods) {
      odds_sd[p] = hypot(odds_noise, sqrt(2 * weeks_within[p]) * strength_drift);
      totals_sd[p] = hypot(totals_noise, sqrt(2 * weeks_within[p]) * pace_drift);
    }
    vector[with_odds] priced_supremacy = supremacy[odds_match]
                                         + strength_reaction * margin_surprise_within;
    vector[with_totals] priced_tempo = tempo[totals_match]
                                       + pace_reaction * total_surprise_within + totals_bias;
    target += student_t_lpdf(odds_supremacy | odds_freedom, priced_supremacy, odds_sd[odds_period]);
    target += student_t_lpdf(odds_tempo | odds_freedom, priced_tempo, totals_sd[totals_period]);
  }
}
generated quantities {
  // The ratings at the latest result. Before stakes and the calendar, the home side's log rate is
  // intercept + home + attack[home] - defence[away], and the away side's has no `home`.
  real intercept, home;
  vector[teams] attack, defence;
  real stake_caution = caution, late_levelling = levelling; // Forecasts need these constants.
  // The score corrections keep the expected goals, so they can be drawn given the rates.
  real close_finish, low_score, underdispersion;
  vector[with_log_lik * matches] log_lik;
  {
    vector[cells] strength = team_walks(strength_average, strength_steps, strength_step_effects);
    vector[cells] pace = team_walks(pace_average, pace_steps, pace_step_effects);
    vector[periods] home_advantage = league_walk(home_average, home_steps, league_step_effects);
    vector[periods] scoring = league_walk(scoring_average, scoring_steps, league_step_effects);

    real root_weeks_after = sqrt(weeks_after + 1e-9);
    for (t in 1:teams) {
      int cell = t + teams * (periods - 1);
      real strength_now = normal_rng(strength[cell] + strength_reaction * margin_surprise_after[t],
                                     root_weeks_after * strength_drift);
      real pace_now = normal_rng(pace[cell] + pace_reaction * total_surprise_after[t],
                                 root_weeks_after * pace_drift);
      attack[t] = strength_now + pace_now;
      defence[t] = strength_now - pace_now;
    }
    attack -= mean(attack);
    defence -= mean(defence);
    home = normal_rng(home_advantage[periods], root_weeks_after * home_drift);
    intercept = normal_rng(scoring[periods], root_weeks_after * scoring_drift) - home / 2;

    vector[matches] supremacy = supremacies(strength, home_advantage, urgency, strength_shown,
                                            circumstances, home_cell, away_cell);
    vector[matches] tempo = tempos(pace, scoring, slow_start, late_goals, calendar, average_pair,
                                   home_cell, away_cell);
    tempo += tempo_shift + summer_goals * summer;
    supremacy += supremacy_shift;
    matrix[matches, 2] rates = exp(append_col(tempo + supremacy, tempo - supremacy));
    matrix[matches, 3] excesses = diag_pre_multiply(in_normal_time,
                                                    pattern_excesses(patterns, goals, rates));
    vector[3] corrections = drawn_corrections(
        {close_finish_prior, low_score_prior, underdispersion_prior}, excesses, correction_noise);
    close_finish = corrections[1];
    low_score = corrections[2];
    underdispersion = corrections[3];
    if (with_log_lik) log_lik = corrected_log_lik(goals, rates, excesses, corrections);
  }
}
