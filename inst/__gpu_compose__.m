## -*- texinfo -*-
## @deftypefn {} {@var{results} =} __gpu_compose__ @
## (@var{name}, @var{outputs}, @var{args})
## Internal.  The results of a call that is built from other functions of
## gpuArrays.  They come in a cell, which is empty if the call is one for the
## host.
## @end deftypefn

function results = __gpu_compose__ (name, outputs, args)

  switch (name)
    case {"sort", "sortrows", "issorted"}
      results = compose_order (name, args);
    case {"min", "max"}
      results = compose_extreme (name, outputs, args);
    case {"cov", "corr"}
      results = compose_covariance (name, args);
    case {"eigs", "svds"}
      results = compose_few_values (name, outputs, args);
    case "round"
      results = compose_round (args{:});
    case "svd"
      results = compose_svd (outputs, args);
    case {"normcdf", "norminv", "normpdf"}
      results = compose_normal (name, args);
    case {"betarnd", "chi2rnd", "exprnd", "gamrnd", "lognrnd", "normrnd", ...
          "poissrnd", "unifrnd"}
      results = compose_draws (name, args);
    case {"pdist", "pdist2", "knnsearch"}
      results = compose_distances (name, args);
    case {"mldivide", "mrdivide"}
      results = compose_sparse_solve (name, args{:});
    case "isoutlier"
      results = compose_outliers (args{:});
    case {"bwdist", "bwlabel", "imfill", "imregionalmax", "imregionalmin"}
      results = compose_regions (name, args);
    case {"medfilt1", "sosfilt", "mag2db", "db2mag"}
      results = compose_signals (name, args);
    case "cholupdate"
      results = compose_cholupdate (args{:});
    case {"nanmean", "nanmedian", "nanstd", "nanvar"}
      results = compose_without_nan (name, args{:});
    case "spdiags"
      results = compose_diagonals (outputs, args);
    case {"zeros", "ones", "eye", "cast"}
      results = compose_like_sparse (name, args);
    otherwise
      results = compose_sparse (name, outputs, args);
  endswitch
  if (numel (results) < outputs)
    results = {};
  endif

endfunction
