// Projects and their earlier versions, in the browser's IndexedDB. docs/formats.md describes the records.

import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { Contents } from "./project.ts";

export interface Stored extends Contents {
  id: string;
  /** Counts the writes. A tab may write only over the revision that it has read. */
  revision: number;
  /** In milliseconds since 1970: its latest change, and when a version of it was last set aside. */
  changed: number;
  versioned: number;
}

interface Schema extends DBSchema {
  projects: { key: string; value: Stored };
  versions: { key: [string, number]; value: Stored };
}

const VERSION_INTERVAL_MS = 60_000;
/** The latest so many versions are kept, and the last of each of so many earlier days. */
const [LATEST_VERSIONS, EARLIER_DAYS] = [50, 50];

let opening: Promise<IDBPDatabase<Schema>> | null = null;

/** One that failed or was closed is opened anew by the next call. */
async function database(): Promise<IDBPDatabase<Schema>> {
  const forget = () => (opening = null);
  opening ??= openDB<Schema>("bonk8-studio", 1, {
    upgrade(made) {
      made.createObjectStore("projects", { keyPath: "id" });
      made.createObjectStore("versions", { keyPath: ["id", "changed"] });
    },
    blocking(_own, _wanted, event) {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  return opening.catch((cause: unknown) => {
    forget();
    throw cause;
  });
}

const versionKeys = (id: string): IDBKeyRange => IDBKeyRange.bound([id, -Infinity], [id, Infinity]);
const latestFirst = (all: Stored[]): Stored[] => all.sort((one, other) => other.changed - one.changed);

export const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");
export const readProject = async (id: string): Promise<Stored | undefined> => (await database()).get("projects", id);
export const listProjects = async (): Promise<Stored[]> => latestFirst(await (await database()).getAll("projects"));
export const listVersions = async (id: string): Promise<Stored[]> => latestFirst(await (await database()).getAll("versions", versionKeys(id)));

export async function deleteProject(id: string): Promise<void> {
  const deal = (await database()).transaction(["projects", "versions"], "readwrite");
  await Promise.all([deal.objectStore("projects").delete(id), deal.objectStore("versions").delete(versionKeys(id)), deal.done]);
}

/** Which of some versions are not kept. Both lists are of their times, the latest first. */
function surplus(times: number[]): number[] {
  const day = (time: number) => new Date(time).toDateString();
  const endsDay = (time: number, index: number) => index >= LATEST_VERSIONS && day(time) !== day(times[index - 1]);
  const kept = new Set(times.filter(endsDay).slice(0, EARLIER_DAYS));
  return times.slice(LATEST_VERSIONS).filter((time) => !kept.has(time));
}

/**
 * Writes a project whole or not at all, and gives its new revision. If another tab has written since `revision`, it writes
 * nothing and gives null. What it replaces becomes a version once a minute, or if that is asked for.
 */
export async function writeProject(id: string, revision: number, contents: Contents, keepsVersion: boolean): Promise<number | null> {
  const deal = (await database()).transaction(["projects", "versions"], "readwrite", { durability: "strict" });
  const [projects, versions] = [deal.objectStore("projects"), deal.objectStore("versions")];
  const write = async () => {
    const previous = await projects.get(id);
    if (previous && previous.revision !== revision) return null;
    // Versions go by this, so it must rise even if the clock has been set back.
    const changed = Math.max(Date.now(), (previous?.changed ?? 0) + 1);
    let versioned = previous?.versioned ?? 0;
    if (previous && (keepsVersion || Math.abs(Date.now() - versioned) > VERSION_INTERVAL_MS)) {
      versioned = Date.now();
      await versions.put({ ...previous, original: undefined });
      const times = (await versions.getAllKeys(versionKeys(id))).map(([, time]) => time).reverse();
      await Promise.all(surplus(times).map((time) => versions.delete([id, time])));
    }
    const { name, cart, files, original } = contents;
    await projects.put({ id, revision: revision + 1, changed, versioned, name, cart, files, original });
    return revision + 1;
  };
  return (await Promise.all([write(), deal.done]))[0];
}
