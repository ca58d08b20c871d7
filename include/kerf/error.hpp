#pragma once

#include <stdexcept>

namespace kerf {

/// Bad input or a failed run. `what()` names the place and the cause, and is fit to show to a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The work has ended because its stop token asked for that.
class Cancelled : public Error {
 public:
  using Error::Error;
};

}  // namespace kerf
