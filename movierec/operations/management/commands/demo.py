from movierec.operations.management.commands import serve


class Command(serve.Command):
    help = "Load the sample ratings and train, if that has not been done, then run the site."
    preparation = ["prepare", "--sample"]
