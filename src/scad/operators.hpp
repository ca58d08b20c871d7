// The language's operators. Where one is not defined for its operands, the result is `Value::unset()`.
#pragma once

#include "scad/syntax.hpp"

namespace kerf::scad {

bool are_equal(const Value& a, const Value& b);
/// None if the two cannot be compared.
std::optional<std::partial_ordering> order_of(const Value& a, const Value& b);

/// Any but `&&` and `||`, which do not always evaluate their second operand.
Value apply_binary(Operator op, const Value& a, const Value& b);
Value apply_unary(Operator op, const Value& a);

// These give `undef` for what is not there.
Value item_of(const Value& container, const Value& index);
Value member_of(const Value& container, std::string_view name);
/// The items that up to four of the letters "xyzw", or of "rgba", name. One letter gives the item itself.
Value swizzle(const Value& list, std::string_view letters);

/// Such as "number" or "list of 3", for a message about an operand.
std::string describe_type(const Value& value);

}  // namespace kerf::scad
