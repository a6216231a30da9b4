// The tool that watches this program, if one does.
#ifndef UNWARP_SRC_OBSERVER_HPP
#define UNWARP_SRC_OBSERVER_HPP

#include "unwarp/observer.h"

namespace unwarp::runtime {

inline const unwarp_observer* observer = nullptr;

}  // namespace unwarp::runtime

#endif
