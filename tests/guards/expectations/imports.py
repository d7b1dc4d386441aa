from io import BytesIO

from movierec.imports.services import import_now
from tests.guards.rules import MEMBERS, OWNER, SECRET, Url


def furnish(world):
    sheet = BytesIO(b"Title,Year,Rating\nWestern 3,1983,4.5\n")
    world.upload = import_now(user=world.alice, file=sheet, name=f"{SECRET}.csv")
    world.row = world.upload.rows.get()


URLS = {
    "imports": Url(GET=MEMBERS, POST=MEMBERS),
    "import": Url("upload", GET=OWNER),
    "import_answer": Url("upload", POST=OWNER),
    "import_cancel": Url("upload", POST=OWNER),
    "import_overwrite": Url("upload", POST=OWNER),
    "import_undo": Url("upload", POST=OWNER),
    "import_row": Url("upload", "row", GET=OWNER, POST=OWNER),
    "exports": Url(GET=MEMBERS),
    "export_letterboxd": Url(GET=MEMBERS),
    "export_archive": Url(GET=MEMBERS),
    "api:imports": Url(GET=MEMBERS, POST=MEMBERS),
    "api:import": Url("upload", GET=OWNER),
    "api:import_answer": Url("upload", POST=OWNER, data={"answer": "5"}),
    "api:import_cancel": Url("upload", POST=OWNER),
    "api:import_overwrite": Url("upload", POST=OWNER),
    "api:import_undo": Url("upload", POST=OWNER),
    "api:import_rows": Url("upload", GET=OWNER),
    "api:import_row": Url("upload", "row", PUT=OWNER, data={"movie": "film"}),
    "api:export_letterboxd": Url(GET=MEMBERS),
    "api:export_archive": Url(GET=MEMBERS),
}
