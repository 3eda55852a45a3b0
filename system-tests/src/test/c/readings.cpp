#include <chrono>
#include <iostream>
#include <random>

int main() {
  std::random_device device;
  std::cout << "random " << device() << ' ' << device() << '\n'
            << "clock " << std::chrono::steady_clock::now().time_since_epoch().count() << '\n';
}
