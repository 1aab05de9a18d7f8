## isoutlier, against its definitions.

%!function varargout = outliers (varargin)
%!  [varargout{1:4}] = on_device (@isoutlier, 1, varargin{:});
%!endfunction

%!shared x, scale
%! x = [5, 7, 6, 30, 5.5, 6.5, 8, 4, -9, 6.2, 7.1, 5.1];
%! scale = 1.482602218505602;

%!test # the range of a whole line, without its NaNs
%! q = quantile (x, [0.1, 0.25, 0.75, 0.9], 2, 5);
%! m = median (x);
%! for form = {{}, m + [-3, 3] * scale * median(abs (x - m))
%!             {"mean", "ThresholdFactor", 2}, mean(x) + [-2, 2] * std(x)
%!             {"quartiles"}, q(2:3) + [-1.5, 1.5] * (q(3) - q(2))
%!             {"percentiles", [10, 90]}, q([1, 4])}'
%!   [args, limits] = form{:};
%!   for type = {"double", "single"}
%!     [tf, low, high, center] = outliers (cast ([x, NaN], type{1}), args{:});
%!     assert (tf, [x < limits(1) | x > limits(2), false]);
%!     assert_close ([low, high, center],
%!                   cast ([limits, mean(limits)], type{1}),
%!                   100 * eps (type{1}));
%!   endfor
%! endfor

%!test # moving windows
%! for method = {"movmedian", "movmean"}
%!   [tf, low, high, center] = outliers (x, method{1}, [3, 2],
%!                                       "ThresholdFactor", 1.5);
%!   for k = 1:numel (x)
%!     near = x(max (k - 3, 1):min (k + 2, end));
%!     middle = feval (method{1}(4:end), near);
%!     reach = 1.5 * merge (strcmp (method{1}, "movmean"), std (near),
%!                          scale * median (abs (near - middle)));
%!     assert ([low(k), center(k), high(k)], middle + [-1, 0, 1] * reach,
%!             1e-12);
%!   endfor
%!   assert (tf, x < low | x > high);
%! endfor

%!test # Grubbs's two-sided limits at 0.05 are 2.290 for 10 and 2.355 for 11
%! usual = x(x > 0 & x < 10);
%! [tf, ~, high, center] = outliers (x, "grubbs");
%! assert (find (tf), [4, 9]);
%! assert ([center, (high - center) / std(usual)], [mean(usual), 2.290], 1e-3);
%! [tf, ~, high, center] = outliers (x, "gesd", "MaxNumOutliers", 4);
%! assert (find (tf), [4, 9]);
%! assert ((high - center) / std (x(x < 10)), 2.355, 1e-3);
%! ## Two outliers hide each other from Grubbs's test alone.
%! assert (nnz (outliers ([usual, 30, 30.1], "grubbs")), 0);
%! assert (nnz (outliers ([usual, 30, 30.1], "gesd")), 2);

%!test # each line by itself, along any dimension
%! X = reshape ([x; 2 * fliplr(x); NaN(1, 12); 1:11, Inf], 2, 2, 12);
%! for method = {{}, {"quartiles"}, {"grubbs"}, {"gesd"}, {"movmedian", 5}}
%!   [together{1:4}] = outliers (X, method{1}{:}, 3);
%!   for k = 1:4
%!     [alone{1:4}] = outliers (X(k:4:end), method{1}{:});
%!     assert (cellfun (@(y) y(k:4:end)(:)', together, "UniformOutput", false),
%!             alone, 1e-12);
%!   endfor
%!   assert (size (outliers (zeros (0, 3), method{1}{:})), [0, 3]);
%!   assert (outliers (4, method{1}{:}), false);
%! endfor

%!test # bad input
%! g = gpuArray (x);
%! assert_invalid (@isoutlier, {}, {1i * g, int8(g), sparse(g)}, "X must");
%! assert_invalid (@isoutlier, {g}, {"mode"}, "METHOD");
%! assert_invalid (@isoutlier, {g}, {0, 1.5}, "DIM");
%! assert_invalid (@isoutlier, {g}, {"movmean"}, "further argument");
%! assert_invalid (@isoutlier, {g, "movmean"}, {0, [1, -1], "a"}, "window");
%! assert_invalid (@isoutlier, {g, "percentiles"}, {[9, 1], 5}, "LIMITS");
%! assert_invalid (@isoutlier, {g, "gesd", "ThresholdFactor"}, {2}, "0 to 1");
%! assert_invalid (@isoutlier, {g, "MaxNumOutliers"}, {2}, "gesd");
%! assert_invalid (@isoutlier, {g, "SamplePoints"}, {x}, "an option must");
