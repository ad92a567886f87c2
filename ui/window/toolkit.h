/* toolkit.h: ways round faults of GTK 4.8 that any widget could meet. */
#pragma once

/* Once, for the whole process. */
void weft_toolkit_mend(void);
