void solve(float* x, int n);

int main() { solve(nullptr, 0); }
