package main

import (
	"context"
	"net"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/examples/existing/grpc/parcelpb"
)

// firstNumber is the first integer that a float64 cannot hold, so a lost digit would show.
const firstNumber = 1<<53 + 1

// depot stands for the service that you already run. It knows nothing of toolgen.
type depot struct {
	parcelpb.UnimplementedParcelsServer

	mu      sync.Mutex
	parcels map[int64]*parcelpb.Parcel
}

// startDepot serves a depot on a loopback port, and connects to it.
func startDepot() (conn *grpc.ClientConn, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	conn, err = grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		_ = listener.Close()
		return nil, nil, err
	}
	server := grpc.NewServer()
	parcelpb.RegisterParcelsServer(server, &depot{parcels: map[int64]*parcelpb.Parcel{}})
	go func() { _ = server.Serve(listener) }()
	stop = func() {
		_ = conn.Close()
		server.Stop()
	}
	return conn, stop, nil
}

func (d *depot) Ship(_ context.Context, req *parcelpb.ShipRequest) (*parcelpb.Parcel, error) {
	if req.GetDestination() == nil {
		return nil, status.Error(codes.InvalidArgument, "give an address or a locker")
	}
	days := 3
	if req.GetSpeed() == parcelpb.Speed_SPEED_EXPRESS {
		days = 1
	}
	arrival := req.GetPickupTime().AsTime().AddDate(0, 0, days)

	d.mu.Lock()
	defer d.mu.Unlock()
	parcel := &parcelpb.Parcel{
		Number:      firstNumber + int64(len(d.parcels)),
		Speed:       req.GetSpeed(),
		ArrivalTime: timestamppb.New(arrival),
		CostCents:   300 + int64(req.GetWeightGrams())/10,
	}
	d.parcels[parcel.GetNumber()] = parcel
	return parcel, nil
}

func (d *depot) Track(_ context.Context, req *parcelpb.TrackRequest) (*parcelpb.Parcel, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	parcel, ok := d.parcels[req.GetNumber()]
	if !ok {
		return nil, status.Errorf(codes.NotFound, "no parcel has the number %d", req.GetNumber())
	}
	return parcel, nil
}
