// A project's files, and how much of them there may be.

export type Bytes = Uint8Array<ArrayBuffer>;
/** By their paths, which have forward slashes. Bytes are never changed in place. */
export type Files = ReadonlyMap<string, Bytes>;
/** Null deletes a file. */
export type Changes = ReadonlyMap<string, Bytes | null>;

export const MOST_FILES = 256;
export const MOST_BYTES = 8 << 20;

export const encode = (text: string): Bytes => new TextEncoder().encode(text);
export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
/** Empty, or with a slash at its end. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
export const stem = (path: string): string => fileName(path).replace(/(\.p8)?\.[^.]*$/i, "");
export const isHidden = (path: string): boolean => /(^|\/)\./.test(path);
export const isTest = (path: string): boolean => /(^|\/)tests\//.test(path);
export const isCode = (path: string): boolean => /\.(lua|p8|p8l)$/i.test(path) && !isHidden(path);

export function isSame(bytes: Bytes | null | undefined, other: Bytes | null | undefined): boolean {
  if (!bytes || !other || bytes === other) return (bytes ?? null) === (other ?? null);
  return bytes.length === other.length && bytes.every((byte, index) => byte === other[index]);
}

export function changesBetween(before: Files, after: Files): Changes {
  const paths = [...new Set([...before.keys(), ...after.keys()])].filter((path) => !isSame(before.get(path), after.get(path)));
  return new Map(paths.map((path) => [path, after.get(path) ?? null]));
}
