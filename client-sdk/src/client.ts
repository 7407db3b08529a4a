/** The protocol's messages and a client for them. Nothing here needs Playwright. */
export * from './broker/gen/decision_broker/v1/admin_pb.js';
export * from './broker/gen/decision_broker/v1/attempt_pb.js';
export * from './broker/gen/decision_broker/v1/page_pb.js';
export * from './broker/gen/decision_broker/v1/quarantine_pb.js';
export * from './broker/gen/decision_broker/v1/route_pb.js';
export * from './broker/gen/decision_broker/v1/sighting_pb.js';
export * from './broker/gen/decision_broker/v1/verdict_pb.js';
export { BrokerClient, type BrokerClientOptions, type AttemptStream } from './broker/connection.js';
