#include "octave/interpreter/pure_functions.h"

#include <filesystem>

namespace gpu {

namespace {

bool is_among(const std::string &word, const std::string &list) {
  return (' ' + list + ' ').find(' ' + word + ' ') != std::string::npos;
}

// The source files of Octave's whose functions are pure, but for `impure_names`.
const char *const pure_sources =
    "__betainc__ __contourc__ __dsearchn__ __expint__ __gammainc__ __ichol__ __ilu__ "
    "__isprimelarge__ __lin_interpn__ __pchip_deriv__ amd balance besselj bitfcns bsxfun ccolamd "
    "cellfun chol colamd colloc conv2 data defaults det dmperm dot eig ellipj fft fft2 fftn filter "
    "find gcd givens gsvd hash hess hex2num inv jsondecode jsonencode kron lookup lu mappers "
    "matrix_type max mgorth ordqz ordschur ov ov-bool-mat ov-cell ov-fcn-handle ov-null-mat "
    "ov-struct ov-usr-fcn perms pinv pow2 psi qr quad quadcc qz rcond regexp schur sparse sqrtm "
    "strfind strfns sub2ind svd sylvester symbfact symrcm tril tsearch typecast";

const char *const impure_names =
    "tic toc cputime svd_driver optimize_diagonal_matrix optimize_permutation_matrix "
    "optimize_range "
    "optimize_subsasgn_calls print_struct_array_contents struct_levels_to_print";

const char *const pure_names =
    "end feval error rethrow sprintf sscanf class isa isobject isjava isvarname isindex iskeyword "
    "do_string_escapes undo_string_escapes __make_valid_name__ mfilename filesep pathsep clear "
    "__gpu_array__ __gpu_gather__ __gpu_inspect__ __gpu_on_host__ __gpu_axpby__ __gpu_mean__ "
    "__gpu_qr__ __gpu_page_function__ __gpu_page_product__ __gpu_page_solve__ "
    "__gpu_page_transpose__ __gpu_first_pixels__ __gpu_compile__";

const char *const pure_in_octaves_files =
    "warning lasterr eval evalin exist builtin mlock __methods__ __traditional__";

} // namespace

bool is_pure(const octave_function &compiled, bool is_called_by_user) {
  const std::string name = compiled.name();
  if (is_among(name, pure_names) || (!is_called_by_user && is_among(name, pure_in_octaves_files)))
    return true;
  return compiled.is_builtin_function() && !is_among(name, impure_names) &&
         is_among(std::filesystem::path(compiled.src_file_name()).stem(), pure_sources);
}

} // namespace gpu
