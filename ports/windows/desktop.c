/* Has Wine start its desktop, says so, and keeps it until standard input ends. */
#include <stdio.h>
#include <windows.h>

int main(void) {
    GetDesktopWindow();
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF) {
    }
    return 0;
}
