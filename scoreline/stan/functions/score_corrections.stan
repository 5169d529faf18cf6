// Real scores are not quite Poisson. A correction weights one pattern in the score, and keeps the
// expected goals as they are. The matrices here have a row for each match, and a column for each
// side or for each of the patterns, which are:
//   close_finish     1 for a margin of at most one goal
//   low_score        1 for 0-0 and 1-1, and -1 for 1-0 and 0-1: the cells of Dixon and Coles
//   underdispersion  the sum of the two sides' humps, which favour middling scores over 0 and 7
real hump(int score) {
  return max(score * (7 - score), 0) / 2.0;
}
matrix score_patterns(array[] int home_score, array[] int away_score) {
  matrix[size(home_score), 3] patterns;
  for (m in 1:size(home_score)) {
    int home = home_score[m], away = away_score[m], margin = abs(home - away);
    patterns[m] = [margin <= 1, (max(home, away) <= 1) * (1 - 2 * margin), hump(home) + hump(away)];
  }
  return patterns;
}

// Poisson goals have a margin of k with probability exp(-home - away) * home^k * this series.
vector margin_series(int k, vector rate_product) {
  real largest = max(rate_product), term = 1;
  int terms = 0;
  while (term > 1e-3) {
    terms += 1;
    term *= largest / (terms * (terms + k));
  }
  // Horner's rule adds the terms from the last to the first.
  vector[rows(rate_product)] total = ones_vector(rows(rate_product));
  for (j in reverse(linspaced_int_array(terms, 1, terms))) {
    total = 1 + total .* rate_product * inv(j * (j + k));
  }
  return total * inv(tgamma(k + 1));
}

// Returns how far each pattern exceeds its Poisson mean, less the part that the goals explain.
// That part is each side's goals over its rate, times the mean's slope in that rate.
matrix pattern_excesses(matrix patterns, matrix goals, matrix rates) {
  int n = rows(patterns);
  matrix[n, 2] over = goals - rates, mass = exp(-rates);
  vector[n] home = rates[:, 1], away = rates[:, 2], home_over = over[:, 1], away_over = over[:, 2];
  vector[n] goalless = mass[:, 1] .* mass[:, 2];
  matrix[n, 3] expected;

  vector[n] by_one = goalless .* margin_series(1, home .* away);
  vector[n] by_two = goalless .* margin_series(2, home .* away);
  expected[:, 1] = (1 + home + away) .* by_one + home .* away .* by_two
                   + home_over .* (square(away) .* by_two - home .* by_one)
                   + away_over .* (square(home) .* by_two - away .* by_one);

  expected[:, 2] = goalless .* ((1 - home) .* (1 - away) + home_over .* (home - 2) .* (1 - away)
                                + away_over .* (away - 2) .* (1 - home));

  matrix[n, 2] humps = rep_matrix(0, n, 2);
  for (score in {6, 5, 4, 3, 2, 1, 0}) {
    humps = hump(score) + (hump(score + 1) - hump(score)) * over + humps .* rates * inv(score + 1);
  }
  humps .*= mass;
  expected[:, 3] = humps[:, 1] + humps[:, 2];
  return patterns - expected;
}

// Corrections multiply a score's probability by 1 + excesses * corrections. To second order its
// logarithm is quadratic, so priors that are each a mean and an sd give a normal posterior.
// This turns standard normal noise into a draw from it.
vector drawn_corrections(array[] vector priors, matrix excesses, vector noise) {
  vector[size(priors)] means = to_vector(priors[:, 1]), weights = to_vector(priors[:, 2]) ^ -2;
  vector[size(priors)] total = weights .* means + excesses' * ones_vector(rows(excesses));
  matrix[size(priors), size(priors)] root = cholesky_decompose(
      add_diag(crossprod(excesses), weights));
  return mdivide_right_tri_low((mdivide_left_tri_low(root, total) + noise)', root)';
}

// Returns the log probability of each score, to that same order.
vector corrected_log_lik(matrix goals, matrix rates, matrix excesses, vector corrections) {
  vector[rows(goals)] lift = excesses * corrections;
  matrix[rows(goals), 2] by_side = goals .* log(rates) - rates - lgamma(goals + 1);
  return by_side[:, 1] + by_side[:, 2] + lift - square(lift) / 2;
}
