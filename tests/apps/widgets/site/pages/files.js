import { api, showList } from "../office.js";

showList("files", await api("file"), { File: "name" });
