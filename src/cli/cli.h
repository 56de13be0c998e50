/* The command line. */
#ifndef PMUCHECK_CLI_H
#define PMUCHECK_CLI_H

int cli_main(int argc, char **argv);

#endif
