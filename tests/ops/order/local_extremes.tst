## islocalmax and islocalmin.

## By walking from each element of the column X, at most REACH from its run.
%!function prominence = by_walking (x, reach)
%!  prominence = zeros (size (x));
%!  known = find (! isnan (x));
%!  v = x(known);
%!  for k = 1:numel (v)
%!    bases = [];
%!    for way = {k:-1:1, k:numel(v)}
%!      edge = way{1}(find (cumprod (v(way{1}) == v(k)), 1, "last"));
%!      away = abs (known - known(k));
%!      open = cumprod (v(way{1}) <= v(k)) & away(way{1}) <= away(edge) + reach;
%!      bases(end + 1) = min (v(way{1}(open)));
%!    endfor
%!    prominence(known(k)) = v(k) - max (bases);
%!  endfor
%!endfunction

%!function places = peaks_of (varargin)
%!  places = find (on_both (@islocalmax, 1, varargin{:}));
%!endfunction

%!test # prominences, with ties and gaps, in several lines
%! seed_random (1);
%! x = round (cumsum (randn (70, 3)));
%! x(rand (size (x)) < 0.1) = NaN;
%! for reach = [Inf, 3]
%!   [tf, p] = on_both (@islocalmax, 1, x, "FlatSelection", "all",
%!                      "ProminenceWindow", [reach, reach]);
%!   for j = 1:3
%!     assert (p(:, j), by_walking (x(:, j), reach));
%!   endfor
%!   assert (all (tf(p > 0)) && (reach < Inf || all (p(tf) > 0)));
%! endfor
%! [tf, p] = islocalmax (x);
%! [turned{1:2}] = on_both (@islocalmin, 1, single (-x'), 2);
%! assert (turned, {tf', single(p')});

%!test # flat peaks
%! x = [3, 1, 2, 2, 2, 2, 0, 4, 4];
%! for form = {"center", 4; "first", 3; "last", 6; "all", 3:6}'
%!   assert (peaks_of (x, "FlatSelection", form{1}), form{2});
%! endfor

%!test # the choice among peaks
%! x = [0, 5, 4, 6, 0, 2, 0, 3, 0];
%! assert (peaks_of (x), [2, 4, 6, 8]);
%! assert (peaks_of (x, "MinProminence", 2), [4, 6, 8]);
%! assert (isempty (peaks_of (x, "MinProminence", 9, "MaxNumExtrema", 1)));
%! assert (peaks_of (x, "MinSeparation", 2), [4, 8]);
%! assert (peaks_of (x, "MinSeparation", 2, "SamplePoints", [1:4, 7:11]),
%!         [4, 8]);
%! assert (peaks_of (x, "MinSeparation", 2, "SamplePoints", [1, 2, 7:13]),
%!         [2, 4, 8]);
%! assert (peaks_of ([x; fliplr(x)]', "MaxNumExtrema", 2), [4; 8; 11; 15]);
%! assert (peaks_of ([x; x]', "MinSeparation", 20), [4; 13]);
%! [~, p] = on_both (@islocalmax, 1, [0, 1, 2, 5, 3, 0], "ProminenceWindow", 4);
%! assert (p(4), 2);

%!test # other types, infinities and trivial sizes
%! [~, p] = on_both (@islocalmin, 1, int8 ([127, -128, 127]));
%! assert (p, uint8 ([0, 255, 0]));
%! assert (peaks_of (logical ([0, 1, 0, 1])), 2);
%! [~, p] = on_both (@islocalmax, 1, [0, Inf, Inf, 0, 1, -Inf]);
%! assert (p, [0, Inf, Inf, 0, 1, 0]);
%! for x = {[], 1, zeros(0, 3), NaN(3), ones(4), 1:5}
%!   [tf, p] = on_both (@islocalmax, 1, x{1});
%!   assert ({tf, p}, {false(size (x{1})), zeros(size (x{1}))});
%! endfor

%!test # bad input
%! assert_invalid (@islocalmax, {}, {1i, "abc", speye(3)}, "X must");
%! assert_invalid (@islocalmax, {}, {intmax("int64")}, "flintmax");
%! assert_invalid (@islocalmin, {1:3}, {0, 1.5}, "islocalmin: DIM");
%! for form = {"MinProminence", -1; "MinSeparation", NaN; "MaxNumExtrema", 1.5
%!             "FlatSelection", "middle"; "ProminenceWindow", 0
%!             "SamplePoints", [1, 1, 2]}'
%!   assert_invalid (@islocalmax, {1:3, form{1}}, form(2), form{1});
%! endfor
