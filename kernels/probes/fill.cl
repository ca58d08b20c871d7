// Fills a buffer with words that the host can predict.
kernel void fill(global uint* words, uint count, uint salt) {
  const uint i = get_global_id(0);
  if (i < count) words[i] = (i + salt) * 2654435761u;
}
