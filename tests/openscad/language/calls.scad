// Arguments, defaults, and the special variables of a used file.
use <used/library.scad>
$fn = 3;
$outer = 5;
used_module($fn) echo($fn, $inner);
echo(used_function($fn));

module three(p, q, r) echo(p, q, r);
three(q = 1, 2, 3);
three(p = 1, 2);
module undeclared() echo(w);
undeclared(w = 4);

// The assignments among children run once, before the module.
module twice(a) { $x = 2; echo(a); children(); children(); }
a = 1;
$x = 1;
twice(a) { a = 5; b = $x; echo(b, $x); }

echo(function(x, y = 2) let(a = 1) x + y > 1 ? [for (i = [0:2:3]) if (i) each -i else !i] : f(x, b = "s\n")[0].x);
echo(999999.5, 100000.5, 1234565, 1.5e-5, 2.5e-6, 1e21, rands(0, 1, 2, 0.5), rands(0, 1, 2, -3));
echo([for (f = [for (i = [1:3]) function() i]) f()], [for (f = [for (i = 0; i < 2; i = i + 1) function() i]) f()]);

// Commas with nothing before them are passed over.
module stray(, a, , b) echo(a, b);
stray(, 1, , 2);
