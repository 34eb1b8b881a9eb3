#include "fit/term.hpp"

#include "fit/split_update.hpp"

namespace rml {

Array update_factor(std::span<const Term> terms, const UpdateOptions& options, const PenaltyArrays& penalties,
                    Array& solution) {
  const Term& first = terms.front();
  solution.resize(first.data.backend(), first.data.dimension(first.axis), first.model.rank());
  if (terms.size() > 1 || first.weight != 1 || !first.data.has_update_kernel(first.config, first.axis))
    return run_split_update(terms, options, penalties, solution);
  Pass pass{.config = first.config,
            .axis = first.axis,
            .model = first.model,
            .penalties = penalties,
            .solution = solution};
  pass.config.update = options;
  return first.data.compute_sums(pass);
}

}  // namespace rml
