// A bent face is cut along Delaunay's diagonals. The volume is that of OpenSCAD 2021.01.
// expect: volume 560
polyhedron([[10, 0, 3], [6, 6, -2], [-4, 7, 3], [-10, 1, -3], [-5, -6, 2], [3, -7, -3], [0, 0, -9]],
           [[5, 4, 3, 2, 1, 0], for (i = [0:5]) [i, (i + 1) % 6, 6]]);
