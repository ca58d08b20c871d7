$fn = 7;
$inner = 1;
copied = echo("assigned again") $outer;
module used_module(a) { echo($fn, a, copied); children(); }
function used_function(a) = [$fn, a];
