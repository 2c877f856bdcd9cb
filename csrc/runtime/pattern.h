// What a match statement asks of its subject.
#pragma once

#include "context.h"

namespace sf {

SF_API bool is_sequence_subject(Value subject);
SF_API bool is_mapping_subject(Value subject);
// The subject's part for a class pattern's positional or keyword argument, or absent if it has none.
SF_API Value positional_part(Value subject, Value cls, Int index);
SF_API Value named_part(Value subject, Value name);

}  // namespace sf
