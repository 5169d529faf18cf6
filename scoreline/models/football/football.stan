// One season of a football league, starting from what the last season's fit left behind.
//
// A match's log scoring rates are tempo + supremacy for the home side and tempo - supremacy for the
// away side. Goals, chances and odds are all evidence on those two. A team's strength adds to its
// supremacy, and its pace to the tempo. Both follow random walks through a few periods, which are
// shortest near the present. Each is a vector of cells: every team in the first period, then every
// team in the second, and so on. docs/models-football.md explains each part.
functions {
  #include functions/score_corrections.stan

  // A coefficient's prior is a mean and an sd. A scale's is a median and the sd of the logarithm.
  real coefficient_lpdf(real value, array[] real prior) {
    return normal_lpdf(value | prior[1], prior[2]);
  }
  real scale_lpdf(real value, array[] real prior) {
    return lognormal_lpdf(value | log(prior[1]), prior[2]);
  }

  // These are random walks by cell, from their averages over the season and their steps.
  vector walk(vector averages, vector steps, matrix step_effects) {
    int walks = rows(averages), periods = rows(step_effects);
    matrix[walks, periods] moves = to_matrix(append_row(averages, steps), walks, periods);
    matrix[walks, periods] values = moves * step_effects;
    return to_vector(values);
  }

  // Each match's supremacy comes from the strengths, the ground and the stakes.
  vector supremacies(vector strength, vector home_advantage, real urgency, vector strength_shown,
                     matrix circumstances, array[] int home_cell, array[] int away_cell) {
    vector[cols(circumstances)] effects = append_row(home_advantage, urgency);
    return strength_shown .* (strength[home_cell] - strength[away_cell]) + circumstances * effects;
  }

  // Each match's tempo comes from the calendar, and from how far the paces exceed the average.
  vector tempos(vector pace, vector scoring, real slow_start, real late_goals, matrix calendar,
                matrix average_pair, array[] int home_cell, array[] int away_cell) {
    vector[rows(scoring)] level = scoring - average_pair * pace;
    vector[cols(calendar)] effects = append_row(append_row(level, -slow_start), late_goals);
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
  vector[teams * (periods - 1)] margin_surprise_between, total_surprise_between;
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

  // These choose the sampler's coordinates, and change no answer. A power of 1 makes a scale's
  // effects non-centred, which suits those that the data say little about, and 0 centres them.
  matrix[periods, periods] step_effects;
  vector[teams] strength_guess, pace_guess;
  real strength_reaction_guess, pace_reaction_guess;
  int<lower=0, upper=1> with_strength_centre, with_pace_centre;
  real<lower=0> strength_centre_sd, pace_centre_sd;
  real strength_drift_power, pace_drift_power, scoring_drift_power, home_drift_power,
       style_sd_power;
  matrix[teams, 3] strength_powers;
  matrix[teams, 2] pace_powers;
  matrix[teams, 2] arrival_pull; // how far a team follows `promoted`, and `relegated`
  vector[teams] lean_pull;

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

  vector[teams * (periods - 1)] root_weeks_between;
  // This turns paces into those of an average pair of teams in each period.
  matrix[periods, teams * periods] average_pair = rep_matrix(0, periods, teams * periods);
  for (cell in 1:teams * periods) {
    int p = 1 + (cell - 1) %/% teams;
    average_pair[p, cell] = 2.0 / teams;
    if (p < periods) root_weeks_between[cell] = sqrt(weeks_between[p]);
  }

  array[matches] int home_cell, away_cell;
  // These are the covariates of the supremacy and of the tempo, with a column for each period.
  matrix[matches, periods + 1] circumstances = rep_matrix(0, matches, periods + 1);
  matrix[matches, periods + 2] calendar = rep_matrix(0, matches, periods + 2);
  // These act on goals alone, since the odds do not allow for them: a shift in the tempo, one in
  // the supremacy, and the time of year.
  matrix[matches, 3] shifts;
  matrix[matches, 2] goals;
  vector[matches] strength_shown, in_normal_time;
  for (m in 1:matches) {
    home_cell[m] = home_team[m] + teams * (period[m] - 1);
    away_cell[m] = away_team[m] + teams * (period[m] - 1);
    // Half of the home advantage goes to the home side's log rate, and half comes off the other's.
    circumstances[m, period[m]] = at_home[m] / 2;
    circumstances[m, periods + 1] = stake_edge[m];
    calendar[m, period[m]] = 1;
    calendar[m, periods + 1] = early[m];
    calendar[m, periods + 2] = late[m];
    shifts[m] = [log(duration[m]) - caution * stake_total[m], red_card_effect * red_card_edge[m],
                 summer[m]];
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
  real strength_reaction, pace_reaction; // to each goal by which a margin or total beats the odds
  real totals_bias; // how far the odds overstate the tempo

  // Matches say nothing of the level that all teams share, so the sampler moves it by itself.
  real strength_centre, pace_centre;
  // Each random walk is its average over the season, and its steps from period to period.
  real home_average;
  real<offset=slow_start * mean_early - late_goals * mean_late
              - (with_totals > 0) * totals_bias> scoring_average;
  vector<multiplier=home_drift ^ home_drift_power>[periods - 1] home_steps;
  vector<multiplier=scoring_drift ^ scoring_drift_power>[periods - 1] scoring_steps;
  vector<offset=strength_guess + with_strength_centre * strength_centre
                + arrival_pull * [promoted, relegated]',
         multiplier=exp(strength_powers * [log(strength_jump), log(founder_sd), log(newcomer_sd)]')
        >[teams] strength_average;
  vector<offset=pace_guess + with_pace_centre * pace_centre
                + lean * (lean_pull .* strength_average),
         multiplier=exp(pace_powers * [log(pace_jump), log(pace_sd)]')>[teams] pace_average;
  vector<offset=(strength_reaction_guess + strength_drift_power * strength_reaction)
                * margin_surprise_between,
         multiplier=strength_drift ^ strength_drift_power>[teams * (periods - 1)] strength_steps;
  vector<offset=(pace_reaction_guess + pace_drift_power * pace_reaction) * total_surprise_between,
         multiplier=pace_drift ^ pace_drift_power>[teams * (periods - 1)] pace_steps;
  // A team's styles are how far its chances overstate its strength and its pace.
  vector<offset=carried_strength_style,
         multiplier=style_sd ^ style_sd_power>[styled_teams] strength_style;
  vector<offset=carried_pace_style, multiplier=style_sd ^ style_sd_power>[styled_teams] pace_style;
}
model {
  vector[teams * periods] strength = walk(strength_average, strength_steps, step_effects);
  vector[teams * periods] pace = walk(pace_average, pace_steps, step_effects);
  vector[periods] home_advantage = walk([home_average]', home_steps, step_effects);
  vector[periods] scoring = walk([scoring_average]', scoring_steps, step_effects);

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
  // The centres only follow the teams, and so change nothing else.
  strength_centre ~ normal(with_strength_centre * mean(strength_average), strength_centre_sd);
  pace_centre ~ normal(with_pace_centre * mean(pace_average), pace_centre_sd);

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
  expected_strength += strength_reaction * margin_surprise_before;
  vector[teams] opening_strength = strength[:teams], opening_pace = pace[:teams];
  vector[teams] expected_pace = carried_pace + lean * (opening_strength - carried_strength)
                                + pace_reaction * total_surprise_before;
  // On vectors, `target +=` compiles in half the time of `~`.
  target += normal_lpdf(opening_strength | expected_strength, opening_sd);
  target += normal_lpdf(opening_pace | expected_pace, opening_pace_sd);
  home_advantage[1] ~ normal(home_prior[1],
                             sqrt(square(home_prior[2]) + weeks_before * square(home_drift)));
  scoring[1] ~ normal(scoring_prior[1],
                      sqrt(square(scoring_prior[2]) + weeks_before * square(scoring_drift)));

  // Movement within the season.
  target += normal_lpdf(strength_steps | strength_reaction * margin_surprise_between,
                        strength_drift * root_weeks_between);
  target += normal_lpdf(pace_steps | pace_reaction * total_surprise_between,
                        pace_drift * root_weeks_between);
  for (p in 1:periods - 1) {
    home_steps[p] ~ normal(0, sqrt(weeks_between[p]) * home_drift);
    scoring_steps[p] ~ normal(0, sqrt(weeks_between[p]) * scoring_drift);
  }

  // Each match.
  vector[matches] supremacy = supremacies(strength, home_advantage, urgency, strength_shown,
                                          circumstances, home_cell, away_cell);
  vector[matches] tempo = tempos(pace, scoring, slow_start, late_goals, calendar, average_pair,
                                 home_cell, away_cell);

  // Goals.
  home_score ~ poisson_log_glm(shifts, tempo + supremacy, [1, 1, summer_goals]');
  away_score ~ poisson_log_glm(shifts, tempo - supremacy, [1, -1, summer_goals]');

  // Chances. Their tempo is measured from the season's average.
  if (with_chances > 0) {
    real stayer_style_sd = sqrt(1 - square(style_carry)) * style_sd;
    for (t in 1:teams) {
      real new_style_sd = stayed[t] == 1 ? stayer_style_sd : style_sd;
      strength_style[t] ~ normal(carried_strength_style[t],
                                 hypot(style_carry * last_strength_style_sd[t], new_style_sd));
      pace_style[t] ~ normal(carried_pace_style[t],
                             hypot(style_carry * last_pace_style_sd[t], new_style_sd));
    }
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
    vector[teams * periods] strength = walk(strength_average, strength_steps, step_effects);
    vector[teams * periods] pace = walk(pace_average, pace_steps, step_effects);
    vector[periods] home_advantage = walk([home_average]', home_steps, step_effects);
    vector[periods] scoring = walk([scoring_average]', scoring_steps, step_effects);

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
    matrix[matches, 2] rates;
    rates[:, 1] = exp(tempo + supremacy + shifts * [1, 1, summer_goals]');
    rates[:, 2] = exp(tempo - supremacy + shifts * [1, -1, summer_goals]');
    matrix[matches, 3] excesses = diag_pre_multiply(in_normal_time,
                                                    pattern_excesses(patterns, goals, rates));
    vector[3] corrections = corrections_rng(
        {close_finish_prior, low_score_prior, underdispersion_prior}, excesses);
    close_finish = corrections[1];
    low_score = corrections[2];
    underdispersion = corrections[3];
    if (with_log_lik) log_lik = corrected_log_lik(goals, rates, excesses, corrections);
  }
}
