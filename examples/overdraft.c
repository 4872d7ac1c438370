/* A black box to reconstruct. It reads a JSON list of integers and prints one integer. */
#include <stdio.h>

int main(void) {
    long amount, owed = 0;
    while (scanf(" %*[[,]%ld", &amount) == 1)
        if (amount < 0)
            owed -= amount;
    printf("%ld\n", owed);
    return 0;
}
