// A side has `chances` visits, each of which brings a try, a kick or nothing. It has as many breaks,
// each of which brings a try at `break_odds` times a visit's odds. A "way" is a count of tries,
// kicks and conversions that adds up to the side's score.

// Return a column for each way: its three counts, and the log of the number of orders in which it
// can come about, discounted for the breaks that it needs.
matrix way_columns(array[,] int way, int chances, real break_odds) {
  matrix[4, size(way)] columns;
  for (w in 1:size(way)) {
    int tries = way[w, 1], conversions = way[w, 2], kicks = way[w, 3];
    real orders = 0;
    for (breaks in max(0, tries + kicks - chances):min(tries, chances))
      orders += exp(lchoose(chances, kicks) + lchoose(chances - kicks, tries - breaks)
                    + lchoose(chances, breaks) + lchoose(tries, conversions)) * break_odds ^ breaks;
    columns[:, w] = [tries, kicks, conversions, log(orders)]';
  }
  return columns;
}

// Return the odds of each side's score against no score at all, summed over its ways. `log_odds` has
// a side's log odds of a try and of a kick in each row. The result has a column for each kind of
// day, on which a way's odds are multiplied by the row of `day_factor` for its tries and kicks.
matrix score_odds(matrix log_odds, real conversion, matrix day_factor, data matrix ways,
                  array[] int way_tally, array[] int first_way, array[] int side_order, array[] int first_side) {
  int sides = rows(log_odds);
  matrix[sides, 4] terms = append_col(
      append_col(log_odds[:, 1] + log1m_inv_logit(conversion), log_odds[:, 2]),
      rep_matrix([conversion, 1], sides));
  matrix[sides, cols(day_factor)] odds;
  // Sides with the same score share their ways, so one product serves them all.
  for (s in 1:(size(first_way) - 1)) {
    int from = first_way[s], to = first_way[s + 1] - 1;
    array[first_side[s + 1] - first_side[s]] int alike = side_order[first_side[s]:(first_side[s + 1] - 1)];
    odds[alike] = exp(terms[alike] * ways[:, from:to]) * day_factor[way_tally[from:to]];
  }
  return odds;
}

// Return the odds of all that one visit and one break can bring, against nothing from either. That is
// (1 + try + kick) * (1 + break_odds * try), multiplied out so that it costs one matrix product.
matrix chance_odds(matrix log_odds, matrix day_shift, data real break_odds) {
  matrix[rows(log_odds), 2] odds = exp(log_odds);
  matrix[rows(log_odds), 5] products = append_col(
      append_col(ones_vector(rows(odds)), odds), diag_pre_multiply(odds[:, 1], odds));
  return products * diag_pre_multiply([1, 1 + break_odds, 1, break_odds, break_odds],
                                      exp([[0, 0], [1, 0], [0, 1], [2, 0], [1, 1]] * day_shift));
}
