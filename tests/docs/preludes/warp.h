/* What the fragments of docs/warp.md take as given. */
extern struct job job;
extern int teams, bytes;
