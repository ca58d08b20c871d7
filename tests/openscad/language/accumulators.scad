// Long lists share their storage, which must not show.
function append(n, a = []) = n == 0 ? a : append(n - 1, concat(a, [[n, "x"]]));
function prepend(n, a = []) = n == 0 ? a : prepend(n - 1, concat([n], a));
function wrap(n, a = []) = n == 0 ? a : wrap(n - 1, concat(n, a, -n));
a = append(100);
b = concat(a, 1);
c = concat(a, 2, [3]);
d = concat(b, [b], [a]);
p = prepend(100);
echo(len(a), b[100], c[100], c[101], a[100], len(d), d[101] == b, d[102] == a);
echo(concat(0, p), concat(-1, p), p, wrap(70), concat(), concat(a)[99]);
