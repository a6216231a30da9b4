// State that is there for static constructors and destructors too, which may launch kernels.
#ifndef UNWARP_TOOLS_LASTING_HPP
#define UNWARP_TOOLS_LASTING_HPP

namespace unwarp::tools {

template <class State>
State& lasting() {
  static State* const state = new State();
  return *state;
}

}  // namespace unwarp::tools

#endif
