// Compiled once for each instruction set.
#include "cpu/kernels/counts.hpp"
#include "cpu/kernels/holdout.hpp"
#include "cpu/kernels/least_squares.hpp"
#include "cpu/kernels/major_sums.hpp"
#include "cpu/kernels/newton_step.hpp"
#include "cpu/kernels/split_step.hpp"
#include "cpu/kernels/zero_totals.hpp"

namespace rml::RML_ISA {
namespace {

template <class T, class Use>
void visit_step_terms(const KernelConfig& config, Use use) {
  visit_family<Vec<T>>(config.family, config.power, config.mean_floor, [&](auto family) {
    visit_step_form(family, config, [&]<class F>(F form) { use(FamilyStepTerms<F, T>(form, config)); });
  });
}

template <class T, class Use>
void visit_sum_terms(const KernelConfig& config, Use use) {
  visit_family<Vec<T>>(config.family, config.power, config.mean_floor,
                       [&]<class F>(F family) { use(FamilySumTerms<F, T>(family, config)); });
}

template <class T>
void run_step_op(const KernelArguments<T>& args, const Block<T>& block, const StepTerms<T>& terms,
                 Arena& arena) {
  if (args.config.op == Op::linearize) return linearize(args, block, terms, arena);
  if (args.config.op == Op::step_excess) return sum_step_excess(args, block, terms, arena);
  NewtonStep<T>(args, block, terms, arena);
}

template <class T>
void run(const KernelArguments<T>& args, const Block<T>& full_block, Arena& arena) {
  const KernelConfig& config = args.config;
  const bool uses_full_block =
      config.holdout.part == Holdout::Part::all || NormalEquations<T>::applies_holdout(args, full_block);
  const Block<T> block = uses_full_block ? full_block : BlockSplitter<T>(args, full_block, arena).split();
  switch (config.op) {
    case Op::registered_kernel:
      return args.registered_kernel(args, block, arena);
    case Op::product:
      return multiply(args, block, arena);
    case Op::least_squares:
      LeastSquares<T>(args, block, arena);
      return;
    case Op::moments:
      return sum_moments(args, block);
    case Op::count_constant:
      return sum_count_constants(args, block, arena);
    case Op::linearize:
      if (is_unweighted_squared_error(config, is_present(args.poisson_weight)))
        return linearize_squared_error(args, block, arena);
      [[fallthrough]];
    case Op::newton_step:
    case Op::step_excess:
      return visit_step_terms<T>(config,
                                 [&](const StepTerms<T>& terms) { run_step_op(args, block, terms, arena); });
    default:
      return visit_sum_terms<T>(config,
                                [&](const SumTerms<T>& terms) { sum_majors(args, block, terms, arena); });
  }
}

template <class T>
void sum_zero_totals(const KernelArguments<T>& args, int64_t begin, int64_t end, Arena& arena) {
  const Block<T> block = make_empty_block<T>(begin, end, arena);
  const auto compute = [&](const auto& terms) { compute_zero_totals(args, block, terms, arena); };
  args.expansion.is_gradient ? visit_step_terms<T>(args.config, compute)
                             : visit_sum_terms<T>(args.config, compute);
}

template <class T>
constexpr Kernels<T> kKernels{Tile<T>::size,       pack<T>,       run<T>,
                              solve_quadratics<T>, sum_powers<T>, sum_zero_totals<T>};

}  // namespace

#define RML_QUOTED(name) #name
#define RML_NAME(name) RML_QUOTED(name)
extern const InstructionSet instruction_set{RML_NAME(RML_ISA), kKernels<float>, kKernels<double>};

}  // namespace rml::RML_ISA
