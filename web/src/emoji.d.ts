declare module 'virtual:emoji' {
  const records: { id: string; name: string; tags?: string[] }[];
  export default records;
}
