// raise and except.
#pragma once

#include "context.h"

namespace sf {

// Takes an exception or its class.
[[noreturn]] SF_API __attribute__((cold)) void raise_value(Value exception);
SF_API bool exception_matches(Value exception, Value classes);

}  // namespace sf
