// carom_proofs [--export FOLDER] [THEOREM...] checks the theorems, and can write each as an SMT-LIB script.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "theorem.hpp"

namespace carom::proofs {
namespace {

constexpr unsigned timeout_milliseconds = 60'000;

// Multiplying out first settles the polynomial identities, which the complete procedure is slow on.
z3::solver make_solver(z3::context& context, Rounding rounding) {
  z3::params expand{context};
  expand.set("som", true);
  const z3::tactic simplify = z3::with(z3::tactic{context, "simplify"}, expand);
  const z3::tactic decide{context, rounding == Rounding::integers ? "smt" : "qfnra-nlsat"};
  const z3::tactic whole = simplify & z3::tactic{context, "solve-eqs"} & simplify & decide;
  return z3::try_for(whole, timeout_milliseconds).mk_solver();
}

// Whether the assertions can all hold. "Unknown" is a failure.
bool satisfiable(z3::solver& solver) {
  const z3::check_result result = solver.check();
  if (result == z3::unknown) throw std::runtime_error{"the solver gave up: " + solver.reason_unknown()};
  return result == z3::sat;
}

std::string describe(const z3::model& model) {
  std::set<std::string> values;
  for (unsigned i = 0; i < model.num_consts(); ++i) {
    const z3::func_decl unknown = model.get_const_decl(i);
    const z3::expr value = model.get_const_interp(unknown);
    if (value.is_arith()) values.insert(" " + unknown.name().str() + "=" + value.get_decimal_string(3));
  }
  std::string text;
  for (const std::string& value : values) text += value;
  return text;
}

struct Search {
  std::optional<std::string> counterexample;
  bool premises_can_hold = false;
  std::string script;  // One query for each path; the theorem holds if all are unsat.
};

Search search(const SolverTheorem& theorem, bool broken) {
  Search found;
  Paths paths;
  do {
    z3::context context;
    const Run run{context, theorem.rounding, paths};
    const Fact claim = theorem.claim(broken);
    z3::solver solver = make_solver(context, theorem.rounding);
    solver.add(z3::mk_and(run.premises));
    found.premises_can_hold = found.premises_can_hold || broken || satisfiable(solver);
    solver.add(!claim.formula);
    found.script += theorem.rounding == Rounding::integers ? "(set-logic QF_LIA)\n" : "(set-logic QF_NRA)\n";
    found.script += solver.to_smt2("unsat") + "(reset)\n";
    if (satisfiable(solver)) found.counterexample = describe(solver.get_model());
  } while (!found.counterexample && paths.advance());
  return found;
}

class Checker {
 public:
  std::set<std::string> wanted;  // All of them if empty.
  std::optional<std::filesystem::path> export_folder;

  void check(const SolverTheorem& theorem) {
    check(RangeTheorem{theorem.name, theorem.fault, [&](bool broken) {
                         const Search found = search(theorem, broken);
                         if (!found.premises_can_hold) throw std::runtime_error{"its premises cannot be met"};
                         if (!broken) write_script(theorem.name, found.script);
                         return found.counterexample;
                       }});
  }

  void check(const RangeTheorem& theorem) {
    if (!wanted.empty() && !wanted.contains(theorem.name)) return;
    checked_.insert(theorem.name);
    try {
      if (const auto failure = theorem.failure(false)) throw std::runtime_error{"false at" + *failure};
      const auto refutation = theorem.failure(true);
      if (!refutation) throw std::runtime_error{"it also holds with the fault"};
      std::cout << "proved  " << theorem.name << "\n        refuted when " << theorem.fault << ":"
                << *refutation;
    } catch (const std::exception& error) {
      std::cout << "FAILED  " << theorem.name << ": " << error.what();
      ++failures_;
    }
    std::cout << '\n' << std::flush;
  }

  [[nodiscard]] int finish() const {
    for (const std::string& name : wanted) {
      if (!checked_.contains(name)) return std::cerr << "There is no theorem called " << name << ".\n", 2;
    }
    std::cout << checked_.size() - failures_ << " of " << checked_.size() << " theorems proved.\n";
    return failures_ == 0 ? 0 : 1;
  }

 private:
  void write_script(const std::string& name, const std::string& script) const {
    if (!export_folder) return;
    std::filesystem::create_directories(*export_folder);
    const std::filesystem::path path = *export_folder / (name + ".smt2");
    if (!(std::ofstream{path} << script << std::flush))
      throw std::runtime_error{"cannot write " + path.string()};
  }

  std::set<std::string> checked_;
  std::size_t failures_ = 0;
};

}  // namespace
}  // namespace carom::proofs

int main(int argc, char** argv) {
  using namespace carom::proofs;
  Checker checker;
  for (int i = 1; i < argc; ++i) {
    if (argv[i] == std::string{"--export"} && i + 1 < argc) {
      checker.export_folder = argv[++i];
    } else {
      checker.wanted.insert(argv[i]);
    }
  }
  for (const auto& group :
       {real_theorems(), friction_theorems(), grid_theorems(), carry_theorems(), root_theorems()}) {
    for (const SolverTheorem& theorem : group) checker.check(theorem);
  }
  for (const RangeTheorem& theorem : range_theorems()) checker.check(theorem);
  return checker.finish();
}
